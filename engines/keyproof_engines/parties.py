"""One party's run, from the greeting to the farewell; and all the parties at once on loopback."""

import asyncio
import hashlib
import json
import os
import socket
import struct
import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass, field
from functools import partial
from typing import Protocol

from . import identity
from .errors import BadInput, Failure
from .identity import Address, Identity, Peer
from .keys import MOST_PARTIES, Label, Share
from .mesh import FAREWELL, GREETING, Mesh, listen
from .processes import run_all
from .values import MOST_BLOCKS, Values

_COSTS = struct.Struct("<QII")
"""A farewell: the bytes that a party sent, its rounds, and its milliseconds of CPU time."""


@dataclass(frozen=True)
class Inputs:
    """What one party brings."""

    share: Share | None
    blocks: Sequence[Values] = field(repr=False)


@dataclass(frozen=True)
class Roles:
    key_holders: list[int]
    receiver: int
    """The party that has the blocks, and learns the outputs."""
    block_count: int


@dataclass(frozen=True)
class Result:
    outputs: list[Values]
    seconds: float
    """From the greeting to the farewell. The other figures are for all the parties together."""
    cpu_seconds: float
    bytes: int
    rounds: int


class Engine(Protocol):
    fewest_parties: int
    most_blocks: int
    needs_key: bool
    task: str
    """The engine, the protocol and the circuit's digest, on which the parties must agree."""

    def prepare(self, mesh: Mesh) -> None:
        """Does what needs no other party, in the event loop that will compute."""

    async def compute(self, mesh: Mesh, roles: Roles, inputs: Inputs) -> list[Values]:
        """The outputs, for the receiver, and nothing for the others."""


def run_one(
    engine: Engine,
    inputs: Inputs,
    peers: Sequence[Peer],
    me: Identity,
    listener: socket.socket,
    timeout: float,
) -> Result:
    mesh = Mesh(peers, me, timeout)

    async def take_part() -> Result:
        engine.prepare(mesh)
        # A stranger's failed handshake is no fault of the parties.
        asyncio.get_running_loop().set_exception_handler(lambda *_: None)
        await mesh.connect(listener)
        roles = await _greet(mesh, engine, inputs)
        # MPyC stops the loop when a message makes no sense. Its own handler might print shares.
        reason = "a party sent a message that does not fit the protocol"
        asyncio.get_running_loop().set_exception_handler(lambda *_: mesh.fail(reason))
        start, cpu, mesh.rounds = time.perf_counter(), _cpu_seconds(), 0
        outputs = await engine.compute(mesh, roles, inputs)
        own = _COSTS.pack(mesh.bytes_sent, mesh.rounds, round(1000 * (_cpu_seconds() - cpu)))
        farewells = await mesh.exchange(FAREWELL, own, _COSTS.size)
        sent, rounds, milliseconds = zip(*map(_COSTS.unpack, farewells), strict=True)
        return Result(outputs, time.perf_counter() - start, sum(milliseconds) / 1000, sum(sent), max(rounds))

    try:
        return asyncio.run(mesh.guard(take_part()))
    except RuntimeError:
        if mesh.failure is None:
            raise
        raise mesh.failure from None


def run_locally(engine: Engine, inputs: Sequence[Inputs], timeout: float) -> Result:
    """The last party's result. The parties use TLS as ever, with certificates that last for this run."""
    identities = [identity.generate() for _ in inputs]
    listeners = [listen(Address("127.0.0.1", 0)) for _ in inputs]
    peers = [Peer(Address(*s.getsockname()), me.pin) for s, me in zip(listeners, identities, strict=True)]
    works = {
        f"party {i + 1}": partial(run_one, engine, inputs[i], peers, identities[i], listeners[i], timeout)
        for i in range(len(inputs))
    }
    return run_all(works, timeout=None, grace=timeout)[-1]


async def _greet(mesh: Mesh, engine: Engine, inputs: Inputs) -> Roles:
    """Nothing that depends on a secret is sent until every party has passed these checks."""
    task = f"{engine.task} among {len(mesh.peers)}"
    label = inputs.share and astuple(inputs.share.label)
    # A party's place in the list decides what its shares mean.
    order = hashlib.sha256(b"".join(peer.certificate for peer in mesh.peers)).hexdigest()
    greeting = json.dumps({"task": task, "order": order, "share": label, "blocks": len(inputs.blocks)})
    labels: dict[int, Label] = {}
    blocks: dict[int, int] = {}
    for party, payload in enumerate(await mesh.exchange(GREETING, greeting.encode())):
        try:
            theirs = json.loads(payload[:1000])
        except (ValueError, RecursionError):
            theirs = None
        match theirs:
            case {"task": str(other)} if other != task:
                raise BadInput(f"party {party + 1} has another circuit or protocol: {other!a}, not {task!a}")
            case {"task": str()} if theirs.get("order") != order:
                raise BadInput(f"party {party + 1} lists other parties, or lists them in another order")
            case {"task": str(), "share": [int(index), int(count), str(split)], "blocks": int(blocks_held)}:
                labels[party] = Label(index, count, split)
            case {"task": str(), "share": None, "blocks": int(blocks_held)}:
                pass
            case _:
                raise Failure(f"party {party + 1} sent something that is not a greeting")
        if blocks_held:
            blocks[party] = blocks_held
    check_shares(list(labels.values()), engine.needs_key)
    if len(blocks) != 1:
        raise BadInput(f"exactly one party must give blocks, and {len(blocks)} did")
    ((receiver, block_count),) = blocks.items()
    if not 0 < block_count <= MOST_BLOCKS:
        raise Failure(f"party {receiver + 1} asked for {block_count} blocks; the limit is {MOST_BLOCKS}")
    check_batch(engine, block_count)
    return Roles(list(labels), receiver, block_count)


def check_count(engine: Engine, parties: int) -> None:
    if not engine.fewest_parties <= parties <= MOST_PARTIES:
        raise BadInput(f"this engine needs {engine.fewest_parties} to {MOST_PARTIES} parties, not {parties}")


def check_batch(engine: Engine, blocks: int) -> None:
    if blocks > engine.most_blocks:
        raise BadInput(f"the batch has {blocks:,} blocks, and the limit here is {engine.most_blocks:,}")


def check_shares(labels: Sequence[Label], needs_key: bool) -> None:
    if needs_key != bool(labels):
        raise BadInput("no party gave --key" if needs_key else "a party gave a key, and the circuit has none")
    if len({(label.count, label.split) for label in labels}) > 1:
        raise BadInput("the shares do not belong together: they come from different splits")
    found = sorted((label.index, label.count) for label in labels)
    if found != [(index + 1, len(labels)) for index in range(len(labels))]:
        held = ", ".join("a whole key" if count == 1 else f"{index}/{count}" for index, count in found)
        raise BadInput(f"the parties must hold one key, or each of its shares once, and they hold {held}")


def _cpu_seconds() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system
