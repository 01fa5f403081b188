"""Starts the coordinator and the workers, each in a process that ends with the command."""

import ipaddress
import multiprocessing
import socket
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from .. import identity
from ..errors import BadInput
from ..files import scratch
from ..identity import Address, Identity, Peer
from ..mesh import listen
from ..processes import run_all, started
from . import coordinator, worker
from .coordinator import Harvest
from .job import Job

_LOOPBACK = Address("127.0.0.1", 0)


def _bindable(address: Address) -> Address:
    """The address in numbers. Given a wildcard, Dask would name itself by a route to a public host."""
    try:
        host = str(socket.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)[0][4][0])
    except OSError as error:
        raise BadInput(f"cannot listen on {address}: {error.strerror}") from None
    if ipaddress.ip_address(host).is_unspecified:
        raise BadInput(f"{address} stands for every interface; list the address at which the others reach it")
    listen(Address(host, address.port)).close()
    return Address(host, address.port)


def coordinate(job: Job, peers: Sequence[Peer], me: Identity, timeout: int, folder: Path) -> Harvest:
    address, workers = _bindable(peers[0].address), [peer.certificate for peer in peers[1:]]
    work = partial(coordinator.run, job, address, me, workers, timeout, folder, lambda _: None)
    return run_all({"the coordinator": work}, timeout=None, grace=None)[0]


def work(number: int, peers: Sequence[Peer], me: Identity, threads: int | None, timeout: int) -> None:
    address = _bindable(peers[number].address)
    with scratch() as folder:
        serve = partial(worker.run, number, address, me, peers[0], threads, timeout, folder)
        run_all({worker.name(number): serve}, timeout=None, grace=None)


def run_locally(job: Job, count: int, threads: int, timeout: int, folder: Path) -> Harvest:
    """They use TLS as ever, with certificates that last for this run."""
    me, *others = (identity.generate() for _ in range(count + 1))
    ports: multiprocessing.SimpleQueue[int] = multiprocessing.get_context("fork").SimpleQueue()

    def announce(port: int) -> None:
        for _ in others:
            ports.put(port)

    def serve(number: int) -> None:
        leader = Peer(Address(_LOOPBACK.host, ports.get()), me.pin)
        worker.run(number, _LOOPBACK, others[number - 1], leader, threads, timeout, folder)

    lead = partial(
        coordinator.run, job, _LOOPBACK, me, [each.pin for each in others], timeout, folder, announce
    )
    with started({worker.name(number): partial(serve, number) for number in range(1, count + 1)}):
        return run_all({"the coordinator": lead}, timeout=None, grace=None)[0]
