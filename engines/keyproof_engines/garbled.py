"""Garbled circuits on polytune. ../garbled runs the protocol, and this carries its messages."""

import asyncio
import struct
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain

from .circuit import AND, XOR, Circuit, Gate
from .errors import Failure
from .keyproof import ENGINES
from .mesh import Mesh
from .parties import Inputs, Roles
from .processes import die_with_parent, how_it_ended
from .values import Values, chunks, from_bits, to_bits, width

PROGRAM = ENGINES / ".installed/cargo/release/keyproof-garbled"
MOST_GATES = 1 << 22

# As in ../garbled/src/pipe.rs.
_SEND, _RECEIVE, _FINISH = range(3)
_REQUEST = struct.Struct("<III")
_ANSWER = struct.Struct("<II")


class Garbled:
    fewest_parties = 2

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.most_blocks = max(1, MOST_GATES // (circuit.input_count + len(circuit.gates)))
        self.needs_key = bool(circuit.key)
        self.task = f"garbled {circuit.digest}"

    def prepare(self, mesh: Mesh) -> None:
        pass

    async def compute(self, mesh: Mesh, roles: Roles, inputs: Inputs) -> list[Values]:
        circuit = self.circuit
        widths, gates, outputs = _lay_out(circuit, roles, len(mesh.peers))
        bits = to_bits(circuit.key, inputs.share.values) if inputs.share else []
        bits += chain.from_iterable(to_bits(circuit.block, block) for block in inputs.blocks)
        lists = [widths, list(chain.from_iterable(gates)), outputs, bits]
        task = _words([mesh.me, roles.receiver]) + b"".join(_words([len(words), *words]) for words in lists)
        result = await _relay(mesh, task)
        return [from_bits(circuit.output, bits) for bits in chunks(result, width(circuit.output))]


def _words(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def _lay_out(circuit: Circuit, roles: Roles, parties: int) -> tuple[list[int], list[Gate], list[int]]:
    """Each party's number of inputs, and gates that XOR the shares and then encrypt every block."""
    key_bits, block_bits = width(circuit.key), width(circuit.block)
    key_widths = [key_bits * (party in roles.key_holders) for party in range(parties)]
    widths = key_widths.copy()
    widths[roles.receiver] += roles.block_count * block_bits
    input_count = sum(widths)
    gates: list[Gate] = []

    def add(kind: int, a: int, b: int) -> int:
        gates.append((kind, a, b))
        return input_count + len(gates) - 1

    key: list[int] = []
    for party in roles.key_holders:
        share = range(sum(widths[:party]), sum(widths[:party]) + key_bits)
        key = [add(XOR, a, b) for a, b in zip(key, share, strict=True)] if key else list(share)

    outputs = []
    first = sum(widths[: roles.receiver]) + key_widths[roles.receiver]
    for start in range(first, first + roles.block_count * block_bits, block_bits):
        wires = [*key, *range(start, start + block_bits)]
        for kind, a, b in circuit.gates:
            wires.append(add(kind, wires[a], wires[b]))
        outputs += [wires[wire] for wire in circuit.output_wires]
    # polytune divides its work by the number of ANDs, so there must be one.
    if all(kind != AND for kind, _, _ in circuit.gates):
        add(AND, 0, 0)
    return widths, gates, outputs


async def _relay(mesh: Mesh, task: bytes) -> bytes:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        PROGRAM, stdin=pipe, stdout=pipe, stderr=pipe, limit=1 << 22, preexec_fn=die_with_parent
    )
    stdin, stdout, stderr = process.stdin, process.stdout, process.stderr
    assert stdin and stdout and stderr
    # A message's tag is its number among those from one party to another.
    counts: Counter[tuple[int, int]] = Counter()

    def answer(party: int, arrived: "asyncio.Future[bytes]") -> None:
        if not stdin.is_closing():
            stdin.write(_ANSWER.pack(party, len(arrived.result())) + arrived.result())

    try:
        stdin.write(task)
        while True:
            kind, party, length = _REQUEST.unpack(await stdout.readexactly(_REQUEST.size))
            payload = await stdout.readexactly(length)
            counts[kind, party] += 1
            if kind == _SEND:
                mesh.send(party, counts[kind, party], payload)
            elif kind == _RECEIVE:
                mesh.receive(party, counts[kind, party]).add_done_callback(partial(answer, party))
            else:
                await process.wait()
                return payload
    except asyncio.IncompleteReadError:
        reason = (await stderr.read()).decode(errors="replace").strip()[:300]
        ending = how_it_ended(await process.wait())
        if not reason:
            raise Failure(f"polytune {ending}") from None
        raise Failure(f"polytune stopped, as it does if a party cheats or sends rubbish: {reason}") from None
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()
