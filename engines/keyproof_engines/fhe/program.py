"""What is left of a circuit once its block is known, and how to run that on ciphertexts."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from ..circuit import AND, NOT, XOR, Gate

T = TypeVar("T")

ZERO = 3
"""A kind of gate, beside the circuit's three. Its result is 0 whatever its wires hold."""

# A literal is twice a wire's number, plus 1 for its negation. The constants take the place of wire -1.
_FALSE, _TRUE = -2, -1


@dataclass(frozen=True)
class Keystream:
    """A circuit from a key and a counter. Wires are numbered as in `Circuit`."""

    key_bits: int
    counter_bits: int
    gates: list[Gate]
    outputs: list[int]
    """In the order in which they meet the data's bits."""


@dataclass(frozen=True)
class Program:
    """The first wires are the key's, and each gate adds one."""

    key_bits: int
    gates: list[Gate]
    outputs: list[int]
    order: list[int]
    """The wires that the outputs need, each after its operands."""

    def counts(self) -> Counter[int]:
        return Counter(self.gates[wire - self.key_bits][0] for wire in self.order)

    def most_alive(self) -> int:
        alive = most = self.key_bits
        for dead in self._deaths():
            most = max(most, alive + 1)
            alive += 1 - len(dead)
        return most

    def run(self, key: Sequence[T], operations: Mapping[int, Callable[[T, T], T]]) -> list[T]:
        wires = dict(enumerate(key))
        for wire, dead in zip(self.order, self._deaths(), strict=True):
            kind, a, b = self.gates[wire - self.key_bits]
            wires[wire] = operations[kind](wires[a], wires[b])
            for operand in dead:
                del wires[operand]
        return [wires[wire] for wire in self.outputs]

    def _deaths(self) -> list[set[int]]:
        """For each step, the wires that it is the last to use."""
        needed = {*range(self.key_bits), *self.outputs}
        deaths = []
        for wire in reversed(self.order):
            deaths.append(set(self.gates[wire - self.key_bits][1:]) - needed)
            needed |= deaths[-1]
        return deaths[::-1]


class _Folder:
    """Builds gates on literals. None has a constant operand or one wire twice, which OpenFHE refuses."""

    def __init__(self, key_bits: int) -> None:
        self.key_bits = key_bits
        self.gates: list[Gate] = []
        self._negations: dict[int, int] = {}

    def _gate(self, kind: int, a: int, b: int) -> int:
        self.gates.append((kind, a, b))
        return self.key_bits + len(self.gates) - 1

    def wire(self, literal: int) -> int:
        plain = literal >> 1 if literal >= 0 else self._gate(ZERO, 0, 0)
        if literal & 1 and plain not in self._negations:
            self._negations[plain] = self._gate(NOT, plain, plain)
        return self._negations[plain] if literal & 1 else plain

    def xor(self, a: int, b: int) -> int:
        a, b = min(a, b), max(a, b)
        if a < 0:
            return b ^ (a & 1)
        plain = _FALSE if a >> 1 == b >> 1 else 2 * self._gate(XOR, a >> 1, b >> 1)
        return plain ^ ((a ^ b) & 1)

    def conjoin(self, a: int, b: int) -> int:
        a, b = min(a, b), max(a, b)
        if a in (_FALSE, b ^ 1):
            return _FALSE
        return b if a in (_TRUE, b) else 2 * self._gate(AND, self.wire(a), self.wire(b))


def decryption(keystream: Keystream, counter: int, bits: Sequence[int]) -> Program:
    """From the key to `bits` XOR this counter's keystream. They may be fewer than a block."""
    folder = _Folder(keystream.key_bits)
    literals = [2 * wire for wire in range(keystream.key_bits)]
    literals += [_FALSE ^ (counter >> i & 1) for i in range(keystream.counter_bits)]
    for kind, a, b in keystream.gates:
        if kind == AND:
            literals.append(folder.conjoin(literals[a], literals[b]))
        else:
            literals.append(folder.xor(literals[a], _TRUE if kind == NOT else literals[b]))
    outputs = [folder.wire(literals[wire] ^ bit) for wire, bit in zip(keystream.outputs, bits, strict=False)]
    gates = folder.gates
    return Program(keystream.key_bits, gates, outputs, _needed(keystream.key_bits, gates, outputs))


def _needed(key_bits: int, gates: Sequence[Gate], outputs: Sequence[int]) -> list[int]:
    needed = set(outputs)
    for wire in reversed(range(key_bits, key_bits + len(gates))):
        if wire in needed:
            needed.update(gates[wire - key_bits][1:])
    return sorted(wire for wire in needed if wire >= key_bits)
