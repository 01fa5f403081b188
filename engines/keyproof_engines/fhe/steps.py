"""Runs the steps, each in a process of its own, since OpenFHE can neither be interrupted nor fail safely."""

import os
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from ..errors import BadInput, say
from ..files import scratch
from ..processes import run_all
from . import client, stored
from .counter_mode import Message
from .design import Design
from .server import Server
from .stored import Reader

T = TypeVar("T")
Costs = dict[str, float]


def _apart(work: Callable[[], T]) -> T:
    def guarded() -> T:
        try:
            return work()
        except (MemoryError, RuntimeError, TypeError, ValueError) as error:
            reason = str(error).partition("\n")[0][:200] or type(error).__name__
            raise BadInput(f"OpenFHE stopped, perhaps at a file that has been altered: {reason}") from None

    return run_all({"OpenFHE": guarded}, timeout=None, grace=None)[0]


def set_up(design: Design, key: Sequence[int], secret: Path, server: Path) -> str:
    return _apart(lambda: client.set_up(design, key, secret, server))


def transcipher(key: str | Path, inputs: Sequence[str | Path], outputs: Sequence[Path] | None) -> Costs:
    """Says what it will cost, and stops there if there are no outputs."""

    def work() -> Costs:
        file, data = Reader(key, "server"), [Reader(path, "data") for path in inputs]
        for each in data:
            each.check_belongs_with(file)
        messages = [each.message() for each in data]
        server = Server(file)
        estimate = server.estimate(messages)
        say(str(estimate))
        costs: Costs = {
            "gates": estimate.gates,
            "estimated_seconds": estimate.seconds,
            "estimated_cpu_seconds": estimate.cpu_seconds,
            "result_bytes": estimate.result_bytes,
        }
        if outputs is None:
            return costs
        estimate.check_fits(outputs[0].parent)
        start, cpu = time.perf_counter(), time.process_time()
        for message, path in zip(messages, outputs, strict=True):
            server.transcipher(message, path)
        return costs | {
            "seconds": time.perf_counter() - start,
            "cpu_seconds": time.process_time() - cpu,
            "result_bytes": sum(path.stat().st_size for path in outputs),
        }

    return _apart(work)


def decrypt(secret: str | Path, results: Sequence[str | Path]) -> list[list[int]]:
    return _apart(lambda: [client.decrypt(Reader(secret, "secret"), Reader(p, "result")) for p in results])


def run_locally(
    design: Design, key: Sequence[int], blocks: Sequence[int], only_estimate: bool
) -> tuple[list[list[int]], Costs]:
    """Each block's encryption, which is what zeros decrypt to with that block as their nonce."""
    # The secret's file has no name, so not even SIGKILL leaves the keys behind.
    with scratch() as folder, tempfile.TemporaryFile() as unnamed:
        secret, server = Path(f"/proc/{os.getpid()}/fd/{unnamed.fileno()}"), folder / "server"
        start = time.perf_counter()
        name = set_up(design, key, secret, server)
        costs: Costs = {"setup_seconds": time.perf_counter() - start, "key_bytes": server.stat().st_size}
        inputs = [folder / f"data-{place}" for place in range(len(blocks))]
        for path, block in zip(inputs, blocks, strict=True):
            stored.write_message(path, name, Message(block, [0] * len(design.keystream.outputs)))
        outputs = [path.with_suffix(".result") for path in inputs]
        costs |= transcipher(server, inputs, None if only_estimate else outputs)
        costs["bytes"] = sum(path.stat().st_size for path in (server, *inputs)) + costs["result_bytes"]
        return [] if only_estimate else decrypt(secret, outputs), costs
