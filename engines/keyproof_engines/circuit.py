"""Boolean circuits, read from what `keyproof export bristol` writes."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from .errors import Failure
from .values import Domain, Values, from_bits, to_bits, width

XOR, AND, NOT = range(3)
Gate = tuple[int, int, int]
"""A kind and two wires. NOT has its one wire twice."""


@dataclass(frozen=True)
class Circuit:
    """Wires are numbered in order: the key's bits, the block's, and then one for each gate."""

    name: str
    digest: str
    key: tuple[Domain, ...]
    block: tuple[Domain, ...]
    output: tuple[Domain, ...]
    gates: list[Gate]
    output_wires: list[int]

    @property
    def input_count(self) -> int:
        return width(self.key + self.block)

    def depths(self) -> list[int]:
        """For each wire, the most ANDs on a path to it."""
        depths = [0] * self.input_count
        for kind, a, b in self.gates:
            depths.append(max(depths[a], depths[b]) + (kind == AND))
        return depths

    def evaluate(self, key: Values, blocks: Sequence[Values]) -> list[Values]:
        """In the clear. Bit j of a wire's integer belongs to block j."""
        ones = (1 << len(blocks)) - 1
        wires = [bit * ones for bit in to_bits(self.key, key)]
        for column in zip(*(to_bits(self.block, block) for block in blocks), strict=True):
            wires.append(sum(bit << j for j, bit in enumerate(column)))
        for kind, a, b in self.gates:
            wires.append(
                wires[a] & wires[b] if kind == AND else wires[a] ^ (ones if kind == NOT else wires[b])
            )
        outputs = [wires[wire] for wire in self.output_wires]
        return [from_bits(self.output, [bits >> j & 1 for bits in outputs]) for j in range(len(blocks))]


def parse_export(name: str, text: bytes, key_input: int | None) -> Circuit:
    """keyproof has checked the circuit already. `key_input` is the input that is the key, if there is one."""
    header, inputs, outputs, *lines = text.splitlines()
    wire_count = int(header.split()[1])
    ports = [Domain(int(bits)) for bits in inputs.split()[1:]]
    output = tuple(Domain(int(bits)) for bits in outputs.split()[1:])

    renamed = [0] * wire_count
    input_count = 0
    for port in sorted(range(len(ports)), key=lambda port: port != key_input):
        start, bits = width(ports[:port]), ports[port].bits
        renamed[start : start + bits] = range(input_count, input_count + bits)
        input_count += bits

    gates: list[Gate] = []
    for line in filter(None, lines):
        _, _, *operands, result, kind = line.split()
        if kind == b"EQ":
            gates.append((XOR, 0, 0))
            if operands == [b"1"]:
                zero = input_count + len(gates) - 1
                gates.append((NOT, zero, zero))
        elif kind == b"EQW":
            renamed[int(result)] = renamed[int(operands[0])]
            continue
        elif kind in _KINDS:
            gates.append((_KINDS[kind], renamed[int(operands[0])], renamed[int(operands[-1])]))
        else:
            raise Failure(f"keyproof wrote a gate that the engines do not know: {kind!r}")
        renamed[int(result)] = input_count + len(gates) - 1

    return Circuit(
        name=name,
        digest=hashlib.sha256(f"key {key_input}\n".encode() + text).hexdigest(),
        key=tuple(domain for port, domain in enumerate(ports) if port == key_input),
        block=tuple(domain for port, domain in enumerate(ports) if port != key_input and domain.bits),
        output=output,
        gates=gates,
        output_wires=renamed[wire_count - width(output) :],
    )


_KINDS = {b"XOR": XOR, b"AND": AND, b"INV": NOT}
