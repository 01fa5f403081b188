"""A Boolean circuit on shares, with one round of messages for each layer of ANDs."""

from collections.abc import Sequence
from itertools import chain

from ..circuit import AND, NOT, Circuit
from ..errors import Failure
from ..parties import Inputs, Roles
from ..values import Values, chunks, from_bits, to_bits, width
from .runtime import Element, Runtime

Layer = tuple[list[int], list[int]]
"""The wires of the ANDs at one depth, and then of the free gates that follow them."""


def layers_of(circuit: Circuit) -> list[Layer]:
    depths = circuit.depths()
    layers: list[Layer] = [([], []) for _ in range(max(depths) + 1)]
    for wire, (kind, _, _) in enumerate(circuit.gates, circuit.input_count):
        layers[depths[wire]][kind != AND].append(wire)
    return layers


async def encrypt(
    runtime: Runtime, circuit: Circuit, parties: int, roles: Roles, inputs: Inputs
) -> list[Values]:
    # Shamir's scheme needs a non-zero point for each party, so bits are shared in a larger binary field.
    field = runtime.field(1 << parties.bit_length())
    elements = [field(value) for value in range(field.order)]
    count = roles.block_count

    # A wire is an integer with a byte for each block's share, so one XOR adds the whole batch's.
    def pack(shares: Sequence[Element]) -> list[int]:
        return [int.from_bytes(bytes(each), "little") for each in chunks(list(map(int, shares)), count)]

    def unpack(chosen: Sequence[int]) -> list[Element]:
        return [elements[share] for wire in chosen for share in wires[wire].to_bytes(count, "little")]

    ones = int.from_bytes(b"\1" * count, "little")
    wires: list[int] = []
    if circuit.key:
        bits = to_bits(circuit.key, inputs.share.values) if inputs.share else [0] * width(circuit.key)
        key = await runtime.sum_inputs([elements[bit] for bit in bits], roles.key_holders)
        wires += (int(share) * ones for share in key)
    rows = [to_bits(circuit.block, block) for block in inputs.blocks] or [[0] * width(circuit.block)] * count
    columns = [elements[bit] for bit in chain.from_iterable(zip(*rows, strict=True))]
    wires += pack(await runtime.sum_inputs(columns, [roles.receiver]))

    first, gates = len(wires), circuit.gates
    wires += [0] * len(gates)
    for ands, free in layers_of(circuit):
        if ands:
            left, right = (unpack([gates[wire - first][side] for wire in ands]) for side in (1, 2))
            for wire, product in zip(ands, pack(await runtime.multiply(left, right)), strict=True):
                wires[wire] = product
        for wire in free:
            kind, a, b = gates[wire - first]
            wires[wire] = wires[a] ^ (ones if kind == NOT else wires[b])

    opened = [int(bit) for bit in await runtime.open(unpack(circuit.output_wires), roles.receiver)]
    if any(bit > 1 for bit in opened):
        raise Failure("the output is not made of bits, so a party did not follow the protocol")
    return [from_bits(circuit.output, opened[block::count]) for block in range(count) if opened]
