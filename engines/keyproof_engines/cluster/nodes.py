"""Dask's scheduler and worker, with pinned certificates, and with no port but the one that they are given."""

import asyncio
import logging
import warnings
from collections.abc import Coroutine, Sequence
from typing import Any, TypeVar

import dask
import distributed

from ..identity import Address, Identity

T = TypeVar("T")

TIMED_OUT = (TimeoutError, asyncio.TimeoutError)
"""Two classes, before Python 3.11."""

_SETTINGS: dict[str, object] = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # The coordinator decides which worker proves what, and when one is lost.
    "distributed.scheduler.worker-ttl": None,
    "distributed.scheduler.work-stealing": False,
    "distributed.scheduler.active-memory-manager.start": False,
    "distributed.worker.profile.enabled": False,
    "distributed.comm.compression": None,
}


class Pinned(distributed.Security):  # type: ignore[misc]
    def __init__(self, me: Identity, trusted: Sequence[bytes]) -> None:
        super().__init__(require_encryption=True)
        self._calling, self._listening = me.context(False, trusted), me.context(True, trusted)

    def get_connection_args(self, role: str) -> dict[str, Any]:
        return {"ssl_context": self._calling, "require_encryption": True}

    def get_listen_args(self, role: str) -> dict[str, Any]:
        return {"ssl_context": self._listening, "require_encryption": True}


class _WithoutHttp:
    def start_http_server(self, *_: object, **__: object) -> None:
        """Dask serves plain HTTP to anyone, even with its dashboard off."""


class Scheduler(_WithoutHttp, distributed.Scheduler):  # type: ignore[misc]
    pass


class Worker(_WithoutHttp, distributed.Worker):  # type: ignore[misc]
    is_dismissed = False


def url(address: Address) -> str:
    return f"tls://{address}"


def run(work: Coroutine[Any, Any, T], timeout: float) -> T:
    """For a process that ends with its work. It closes nothing, since a peer could stall that."""
    # Dask logs the arguments of a task that fails, and ours hold the key.
    logging.disable()
    warnings.simplefilter("ignore")
    dask.config.set({**_SETTINGS, "distributed.comm.timeouts.connect": timeout})
    loop = asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    return loop.run_until_complete(work)
