"""A worker: joins the coordinator, proves what it is asked to, and leaves."""

import asyncio
import os
from pathlib import Path

from ..errors import Failure
from ..identity import Address, Identity, Peer
from . import job, nodes


def name(number: int) -> str:
    return f"worker {number}"


def prove(content: bytes, windows: range) -> bytes | str:
    """The task: a part, or why there is none."""
    try:
        return job.prove(content, windows)
    except (Failure, OSError) as failure:
        return str(failure)


def dismiss(dask_worker: nodes.Worker) -> None:
    dask_worker.is_dismissed = True


def run(
    number: int,
    address: Address,
    me: Identity,
    coordinator: Peer,
    threads: int | None,
    timeout: int,
    folder: Path,
) -> None:
    if threads is not None:
        os.environ["RAYON_NUM_THREADS"] = str(threads)

    async def serve() -> None:
        worker = nodes.Worker(
            nodes.url(coordinator.address),
            name=name(number),
            host=nodes.url(address),
            security=nodes.Pinned(me, [coordinator.certificate]),
            nthreads=1,
            dashboard=False,
            local_directory=str(folder),
            # So the job is never spilled to disk.
            memory_limit=0,
            data={},
        )
        try:
            await asyncio.wait_for(worker.start(), timeout)
        except (OSError, RuntimeError, *nodes.TIMED_OUT):
            raise Failure(
                f"could not join the coordinator at {coordinator.address} within --timeout: "
                "check that it is running, and that its list has the same certificates"
            ) from None
        await _watch(worker, timeout)

    nodes.run(serve(), timeout)


async def _watch(worker: nodes.Worker, timeout: int) -> None:
    reason = "the coordinator has gone, or has dropped this worker"
    while not worker.is_dismissed and worker.status.name == "running":
        try:
            await asyncio.wait_for(worker.scheduler.echo(), timeout)
        except nodes.TIMED_OUT:
            reason = "the coordinator did not answer within --timeout"
            break
        except OSError:
            break
        await asyncio.sleep(0.25)
    if not worker.is_dismissed:
        raise Failure(reason)
    # The answer to the dismissal may still be on its way.
    await asyncio.sleep(0.25)
