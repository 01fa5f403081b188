"""Tagged messages between every two parties, over TLS, with a time limit on every wait."""

import asyncio
import socket
import ssl
import struct
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .errors import BadInput, Failure
from .identity import Address, Identity, Peer

T = TypeVar("T")

HEADER = struct.Struct("<qII")
"""A message's tag, its round, and its length."""
GREETING, SETUP, FAREWELL = -1, -2, -3
MOST_UNREAD_BYTES = 1 << 30
MOST_UNREAD_MESSAGES = 1 << 12
# A party that finds a fault hangs up. The others may be about to find the same fault, which says more.
HANG_UP_GRACE = 1.0


def listen(address: Address) -> socket.socket:
    try:
        family = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)[0][0]
        return socket.create_server((address.host, address.port), family=family)
    except OSError as error:
        raise BadInput(f"cannot listen on {address}: {error.strerror}") from None


@dataclass(frozen=True)
class _Wait:
    future: "asyncio.Future[bytes]"
    timer: asyncio.TimerHandle
    length: int | None


@dataclass
class _Link:
    writer: asyncio.StreamWriter
    unread: dict[int, tuple[int, bytes]] = field(default_factory=dict)
    awaited: dict[int, _Wait] = field(default_factory=dict)


class Mesh:
    """Parties count from 0 here, and from 1 in messages, as the lines of their list do."""

    def __init__(self, peers: Sequence[Peer], identity: Identity, timeout: float) -> None:
        self.peers = peers
        self.me = [peer.certificate for peer in peers].index(identity.pin)
        self.others = [party for party in range(len(peers)) if party != self.me]
        self.bytes_sent = 0
        self.rounds = 0
        """The longest chain of messages, each sent after the last was read, that has reached this party."""
        self.failure: Failure | None = None
        self._identity = identity
        self._timeout = timeout
        self._links: dict[int, _Link] = {}
        self._obstacles: dict[int, str] = {}
        self._readers: list[asyncio.Task[None]] = []
        self._failed = asyncio.Event()

    async def guard(self, work: Coroutine[Any, Any, T]) -> T:
        """Runs `work` until it ends or any party fails, and then hangs up."""
        task, failed = asyncio.create_task(work), asyncio.create_task(self._failed.wait())
        await asyncio.wait([task, failed], return_when=asyncio.FIRST_COMPLETED)
        is_done = task.done()
        task.cancel()
        # What is still queued must reach the others, unless this is a failure and they are not reading.
        is_success = is_done and task.exception() is None
        for link in self._links.values():
            link.writer.close()
        closed = asyncio.gather(
            *(k.writer.wait_closed() for k in self._links.values()), return_exceptions=True
        )
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(closed, self._timeout if is_success else HANG_UP_GRACE)
        # The work must reap its child before the loop ends, since that cancels it a second time.
        await asyncio.wait([task], timeout=self._timeout)
        if not is_done and self.failure is not None:
            raise self.failure
        return task.result()

    def fail(self, reason: str) -> None:
        self.failure = self.failure or Failure(reason)
        self._failed.set()

    async def connect(self, listener: socket.socket) -> None:
        """Calls the earlier parties, and is called by the later ones. Strangers are turned away."""
        callers = {self.peers[party].certificate: party for party in self.others if party > self.me}

        def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            party = callers.pop(_certificate(writer), None)
            if party is None:
                writer.close()
            else:
                self._add(party, reader, writer)

        async def meet() -> None:
            await asyncio.gather(*map(self._call, range(self.me)))
            while callers:
                await asyncio.sleep(0.01)

        context = self._identity.context(True, list(callers))
        server = await asyncio.start_server(accept, sock=listener, ssl=context)
        try:
            await asyncio.wait_for(meet(), self._timeout)
        except asyncio.TimeoutError:
            absent = ", ".join(
                self._name(party) + self._obstacles.get(party, "")
                for party in self.others
                if party not in self._links
            )
            raise Failure(
                f"no connection with {absent} within {self._timeout:g} s; "
                "is it running, with the same list of parties and certificates?"
            ) from None
        finally:
            server.close()

    def send(self, party: int, tag: int, payload: bytes) -> None:
        writer = self._links[party].writer
        if not writer.is_closing():
            writer.write(HEADER.pack(tag, self.rounds + 1, len(payload)) + payload)
        self.bytes_sent += HEADER.size + len(payload)

    def receive(self, party: int, tag: int, length: int | None = None) -> "asyncio.Future[bytes]":
        """A message, of that `length` if one is given. The future never fails: `guard` does instead."""
        loop = asyncio.get_running_loop()
        future: asyncio.Future[bytes] = loop.create_future()
        reason = f"{self._name(party)} sent no expected message within {self._timeout:g} s"
        timer = loop.call_later(self._timeout, self.fail, reason)
        self._links[party].awaited[tag] = _Wait(future, timer, length)
        loop.call_soon(self._deliver, party, tag)
        return future

    async def exchange(self, tag: int, payload: bytes, length: int | None = None) -> list[bytes]:
        """Every party's payload, in order."""
        for party in self.others:
            self.send(party, tag, payload)
        payloads = await asyncio.gather(*(self.receive(party, tag, length) for party in self.others))
        return [*payloads[: self.me], payload, *payloads[self.me :]]

    def _name(self, party: int) -> str:
        return f"party {party + 1} ({self.peers[party].address})"

    async def _call(self, party: int) -> None:
        peer = self.peers[party]
        context = self._identity.context(False, [peer.certificate])
        impostor = f"{self._name(party)} did not show the certificate that is listed for it"
        while True:
            try:
                reader, writer = await asyncio.open_connection(
                    peer.address.host, peer.address.port, ssl=context
                )
                break
            except ssl.SSLCertVerificationError as error:
                raise Failure(f"{impostor} ({error.verify_message})") from None
            except OSError as error:
                # A refusal means only that the party has not started.
                is_refusal = isinstance(error, ConnectionRefusedError)
                self._obstacles[party] = "" if is_refusal else f" [{error.strerror or 'no TLS there'}]"
                await asyncio.sleep(0.1)
        if _certificate(writer) != peer.certificate:
            raise Failure(impostor)
        self._add(party, reader, writer)

    def _add(self, party: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # asyncio does this only for sockets that name their protocol. Without it a round can take 40 ms.
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._links[party] = _Link(writer)
        self._readers.append(asyncio.create_task(self._read(party, reader)))

    async def _read(self, party: int, reader: asyncio.StreamReader) -> None:
        link, tag = self._links[party], None
        hint = "; does it list our certificate?"
        try:
            while tag != FAREWELL:
                tag, round_, length = HEADER.unpack(await reader.readexactly(HEADER.size))
                unread = length + sum(len(payload) for _, payload in link.unread.values())
                is_flood = unread > MOST_UNREAD_BYTES or len(link.unread) >= MOST_UNREAD_MESSAGES
                if is_flood or tag in link.unread or round_ >= 1 << 31:
                    self.fail(f"{self._name(party)} sent something that is not a message of the protocol")
                    return
                link.unread[tag] = round_, await reader.readexactly(length)
                self._deliver(party, tag)
                hint = ""
        except (asyncio.IncompleteReadError, OSError):
            await asyncio.sleep(HANG_UP_GRACE)
            self.fail(f"{self._name(party)} hung up{hint}")

    def _deliver(self, party: int, tag: int) -> None:
        link = self._links[party]
        if tag in link.unread and tag in link.awaited:
            (round_, payload), wait = link.unread.pop(tag), link.awaited.pop(tag)
            wait.timer.cancel()
            self.rounds = max(self.rounds, round_)
            if wait.length not in (None, len(payload)):
                self.fail(f"{self._name(party)} sent a message that does not fit the protocol")
            elif not wait.future.done():
                wait.future.set_result(payload)


def _certificate(writer: asyncio.StreamWriter) -> bytes:
    return bytes(writer.get_extra_info("ssl_object").getpeercert(binary_form=True))
