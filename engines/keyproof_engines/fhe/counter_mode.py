"""Counter mode, for any circuit with a key. With AES it is the CTR of NIST SP 800-38A."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..circuit import Circuit
from ..errors import BadInput
from ..values import Domain, chunks, from_bits, to_bits, width
from .program import Keystream

LEAST_COUNTER_BITS = 64


@dataclass(frozen=True)
class Message:
    """Encrypted bits, and the counter of their first block."""

    nonce: int
    bits: Sequence[int] = field(repr=False)

    def blocks(self, keystream: Keystream) -> Iterator[tuple[int, Sequence[int]]]:
        for place, bits in enumerate(chunks(self.bits, len(keystream.outputs))):
            yield (self.nonce + place) % (1 << keystream.counter_bits), bits


def keystream_of(circuit: Circuit) -> Keystream:
    """Each output gives its most significant bit first, as bytes do."""
    wires = iter(circuit.output_wires)
    ports = [[next(wires) for _ in range(domain.bits)] for domain in circuit.output]
    outputs = [wire for port in ports for wire in reversed(port)]
    return Keystream(width(circuit.key), width(circuit.block), circuit.gates, outputs)


def check_counter(keystream: Keystream) -> None:
    if keystream.counter_bits < LEAST_COUNTER_BITS:
        raise BadInput(
            f"counter mode needs a block of {LEAST_COUNTER_BITS} bits or more, or its nonces would repeat; "
            f"this circuit's has {keystream.counter_bits}"
        )


def encrypt(keystream: Keystream, key: Sequence[int], bits: Sequence[int]) -> Message:
    """The nonce is a whole random block, so no state is kept that a copy or a backup could wind back."""
    check_counter(keystream)
    plain = Message(secrets.randbits(keystream.counter_bits), bits)
    ports = [(Domain(bits),) for bits in (keystream.key_bits, keystream.counter_bits, len(keystream.outputs))]
    circuit = Circuit("", "", ports[0], ports[1], ports[2], keystream.gates, keystream.outputs)
    counters = [[counter] for counter, _ in plain.blocks(keystream)]
    blocks = circuit.evaluate(from_bits(circuit.key, key), counters)
    pad = (bit for block in blocks for bit in to_bits(circuit.output, block))
    return Message(plain.nonce, [bit ^ mask for bit, mask in zip(bits, pad, strict=False)])


def bits_of(data: bytes) -> list[int]:
    return [byte >> i & 1 for byte in data for i in reversed(range(8))]


def bytes_of(bits: Sequence[int]) -> bytes:
    """A last byte is filled with zeros."""
    return bytes(sum(bit << 7 - i for i, bit in enumerate(byte)) for byte in chunks(bits, 8))
