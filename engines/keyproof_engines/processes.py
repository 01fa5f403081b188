"""Child processes that cannot outlive the command."""

import ctypes
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import TypeVar

from .errors import Failure

T = TypeVar("T")

PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def die_with_parent() -> None:
    """For a child to call first. On Linux it is then killed even if its parent has no time to do that."""
    if _prctl is not None:
        _prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))


@dataclass(frozen=True)
class Child:
    name: str
    process: BaseProcess
    outcome: Connection


def _serve(work: Callable[[], object], outcome: Connection, parent: int) -> None:
    die_with_parent()
    if os.getppid() != parent:
        return
    # A terminal sends Ctrl-C to all of us, and the parent does the tidying.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    try:
        outcome.send(work())
    except Failure as failure:
        outcome.send(failure)
    except OSError as error:
        outcome.send(Failure(str(error)))


@contextmanager
def started(works: Mapping[str, Callable[[], object]]) -> Iterator[list[Child]]:
    """Forks a process for each named function, so that secrets pass in memory, and kills them all after."""
    context = multiprocessing.get_context("fork")
    children = []
    try:
        for name, work in works.items():
            receiver, sender = context.Pipe(duplex=False)
            process = context.Process(target=_serve, args=(work, sender, os.getpid()), daemon=True)
            process.start()
            children.append(Child(name, process, receiver))
            sender.close()
        yield children
    finally:
        for child in children:
            child.process.kill()
        for child in children:
            child.process.join()


def run_all(works: Mapping[str, Callable[[], T]], timeout: float | None, grace: float | None) -> list[T]:
    """Each function's result, within `timeout` seconds of the start and `grace` of the first result."""
    results: dict[str, T] = {}
    deadline = None if timeout is None else time.monotonic() + timeout
    with started(works) as children:
        while waiting := [child for child in children if child.name not in results]:
            left = None if deadline is None else deadline - time.monotonic()
            ready = wait([child.outcome for child in waiting], left)
            if not ready:
                raise Failure(f"{waiting[0].name} did not finish within --timeout")
            for child in waiting:
                if child.outcome not in ready:
                    continue
                try:
                    outcome = child.outcome.recv()
                except EOFError:
                    child.process.join()
                    raise Failure(f"{child.name} {how_it_ended(child.process.exitcode)}") from None
                if isinstance(outcome, Failure):
                    raise type(outcome)(f"{child.name}: {outcome}") if len(works) > 1 else outcome
                results[child.name] = outcome
            if deadline is None and grace is not None:
                deadline = time.monotonic() + grace
    return [results[name] for name in works]


def how_it_ended(status: int | None) -> str:
    if status is not None and status < 0:
        return f"died of signal {-status}"
    return f"stopped with status {status}"
