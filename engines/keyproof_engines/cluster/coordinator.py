"""The coordinator: runs Dask's scheduler, keeps each worker busy, and stores the parts that they return."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import distributed

from ..errors import Failure, say
from ..identity import Address, Identity
from . import nodes, worker
from .batches import Batches
from .job import PART_MAGIC, Job

_POLL_SECONDS = 0.05
_FAREWELL_SECONDS = 3
_LONGEST_BATCH = {"vole": 32, "halo2": 4}
"""Some seconds of work on VOLE, and about half a minute on halo2."""


@dataclass
class Harvest:
    parts: list[str] = field(default_factory=list)
    retried_windows: int = 0
    lost_workers: int = 0


class _Lost(Exception):
    """Why a worker is of no more use."""


class _Coordinator:
    def __init__(
        self, scheduler: Any, client: Any, job: Job, workers: int, timeout: int, folder: Path
    ) -> None:
        self._scheduler, self._client, self._job = scheduler, client, job
        self._workers, self._timeout, self._folder = workers, timeout, folder
        self._batches = Batches(job.windows, workers, _LONGEST_BATCH[job.system])
        self._harvest = Harvest()

    async def prove_all(self) -> Harvest:
        busy = {asyncio.create_task(self._employ(number)) for number in range(1, self._workers + 1)}
        while self._batches.unproved:
            if not busy:
                raise Failure(f"no worker is left, and {self._batches.unproved} windows are not proved")
            done, busy = await asyncio.wait(busy, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        with suppress(Exception):
            await asyncio.wait_for(self._client.run(worker.dismiss, on_error="ignore"), _FAREWELL_SECONDS)
        self._harvest.retried_windows = self._batches.retried
        return self._harvest

    async def _employ(self, number: int) -> None:
        name, address, windows = worker.name(number), None, None
        try:
            address = await self._arrival(name)
            sending = self._client.scatter([self._job.content], workers=[address], direct=True, hash=False)
            (content,) = await self._answer(address, sending)
            while windows := await self._batches.take():
                # An impure task gets a new name, so Dask never answers with an earlier attempt's result.
                task = self._client.submit(worker.prove, content, windows, workers=[address], pure=False)
                self._store(
                    number, windows, await self._answer(address, self._client.gather(task, direct=True))
                )
                self._batches.finish(windows)
        except _Lost as reason:
            self._harvest.lost_workers += 1
            again = f"; windows {windows.start}..{windows.stop} must be proved again" if windows else ""
            say(f"warning: {name} {reason}{again}")
            if windows:
                self._batches.give_back(windows)
            if address is not None:
                await self._scheduler.remove_worker(address, stimulus_id=f"lost-{number}")

    async def _arrival(self, name: str) -> str:
        for _ in range(round(self._timeout / _POLL_SECONDS)):
            state = self._scheduler.workers.get(self._scheduler.aliases.get(name))
            if state in self._scheduler.running:
                return str(state.address)
            await asyncio.sleep(_POLL_SECONDS)
        raise _Lost("did not join within --timeout: check that it is running, and has the same certificates")

    async def _answer(self, address: str, request: Awaitable[Any]) -> Any:
        """Dask would wait without end for a worker that has gone or stalled."""
        task, clock = asyncio.ensure_future(request), asyncio.get_running_loop().time
        deadline = clock() + self._timeout
        try:
            while not (await asyncio.wait([task], timeout=_POLL_SECONDS))[0]:
                if address not in self._scheduler.workers:
                    raise _Lost("has gone")
                if clock() > deadline:
                    raise _Lost("did not answer within --timeout")
            if task.cancelled() or task.exception() is not None:
                raise _Lost("broke off" if address in self._scheduler.workers else "has gone")
            return task.result()
        finally:
            task.cancel()

    def _store(self, number: int, windows: range, part: object) -> None:
        if isinstance(part, str):
            raise _Lost(f"failed: {' '.join(part[:300].split())}")
        if not (isinstance(part, bytes) and part.startswith(PART_MAGIC)):
            raise _Lost("sent something that is not a part of a proof")
        name = f"worker-{number}-windows-{windows.start}..{windows.stop}"
        (self._folder / name).write_bytes(part)
        self._harvest.parts.append(name)


def run(
    job: Job,
    address: Address,
    me: Identity,
    workers: Sequence[bytes],
    timeout: int,
    folder: Path,
    announce: Callable[[int], None],
) -> Harvest:
    """`workers` are their certificates. `announce` gets the port, once they can join."""

    async def coordinate() -> Harvest:
        security = nodes.Pinned(me, [me.pin, *workers])
        try:
            scheduler = await nodes.Scheduler(
                host=address.host, port=address.port, protocol="tls", security=security, dashboard=False
            )
        except RuntimeError as error:
            raise Failure(f"cannot listen on {address}: {error.__cause__}") from None
        announce(scheduler.port)
        client = await distributed.Client(scheduler.address, security=security, asynchronous=True)
        return await _Coordinator(scheduler, client, job, len(workers), timeout, folder).prove_all()

    return nodes.run(coordinate(), timeout)
