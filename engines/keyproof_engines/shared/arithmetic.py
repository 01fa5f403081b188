"""The paper's protocols for its PRFs in prime fields. A batch takes as many rounds as one block."""

from itertools import count
from math import comb

from ..parties import Inputs, Roles
from ..prfs import Legendre, Mimc, NaorReingold, Prf
from ..values import Values, to_bits
from .runtime import Element, Runtime

Shares = list[Element]


async def encrypt(runtime: Runtime, prf: Prf, protocol: str, roles: Roles, inputs: Inputs) -> list[Values]:
    field = runtime.field(prf.prime)
    own_key = inputs.share.values if inputs.share else [0] * len(prf.key)
    key = await runtime.sum_inputs(list(map(field, own_key)), roles.key_holders)
    own_blocks = inputs.blocks or [[0]] * roles.block_count
    if isinstance(prf, NaorReingold):
        own_blocks = [to_bits(prf.block, block) for block in own_blocks]
    blocks = await runtime.sum_inputs([field(x) for block in own_blocks for x in block], [roles.receiver])

    if isinstance(prf, NaorReingold):
        points = await _naor_reingold(runtime, key, blocks)
        return [prf.encode(*point) for point in points] if inputs.blocks else []
    if isinstance(prf, Legendre):
        outputs = await _legendre(runtime, prf, key, blocks)
    elif protocol == "cube":
        outputs = await _mimc_cube(runtime, prf, key[0], blocks)
    else:
        outputs = await _mimc_basic(runtime, prf, key[0], blocks)
    return [[output.value] for output in await runtime.open(outputs, roles.receiver)]


async def _mimc_basic(runtime: Runtime, mimc: Mimc, key: Element, states: Shares) -> Shares:
    """Squares and multiplies: two rounds of messages for each cubing."""
    for constant in mimc.constants:
        round_key = key + constant
        states = bases = [x + round_key for x in states]
        for bit in f"{mimc.exponent:b}"[1:]:
            states = await runtime.multiply(states, states)
            if bit == "1":
                states = await runtime.multiply(states, bases)
    return [x + key for x in states]


async def _mimc_cube(runtime: Runtime, mimc: Mimc, key: Element, states: Shares) -> Shares:
    """Prepares the powers of a random s for each step. Once y = x - s is open, (y + s)^e is linear in them.

    Each s is uniform and is used once, so y says nothing of x. The paper has e = 3.
    """
    field, e, blocks = type(key), mimc.exponent, len(states)
    powers = [runtime.random(field, blocks * mimc.rounds)]
    while len(powers) < e:
        powers.append(await runtime.multiply(powers[-1], powers[0]))
    tuples = zip(*powers, strict=True)
    binomials = [comb(e, i + 1) for i in range(e)]

    def power(y: int, mask: tuple[Element, ...]) -> Element:
        total = 1
        for binomial, s_to_the_i in zip(binomials, mask, strict=True):
            total = total * y + binomial * s_to_the_i.value
        return field(total)

    for constant in mimc.constants:
        round_key, masks = key + constant, [next(tuples) for _ in range(blocks)]
        opened = await runtime.open([x + round_key - s[0] for x, s in zip(states, masks, strict=True)])
        states = [power(y.value, mask) for y, mask in zip(opened, masks, strict=True)]
    return [x + key for x in states]


async def _legendre(runtime: Runtime, prf: Legendre, key: Shares, blocks: Shares) -> Shares:
    """Opens u = t(k + x), where t is a random square or non-square as a shared sign is 1 or -1.

    So u is a uniform unit, and its symbol times the sign is that of k + x. If k + x is zero, u shows it.
    """
    field = type(key[0])
    half = field(2).reciprocal()
    non_square = next(a for a in count(2) if prf.symbol(a) == -1)
    sums = [k + x for x in blocks for k in key]
    roots = runtime.random(field, len(sums))
    squares = await runtime.multiply(roots, roots)
    signs = await runtime.random_signs(field, len(sums))
    factors = [(sign * (1 - non_square) + (1 + non_square)) * half for sign in signs]
    masks = await runtime.multiply(squares, factors)
    opened = await runtime.open(await runtime.multiply(masks, sums))
    bits = ((sign * prf.symbol(u.value) + 1) * half for u, sign in zip(opened, signs, strict=True))
    return [sum(next(bits) * (1 << i) for i in range(len(key))) for _ in blocks]


async def _naor_reingold(runtime: Runtime, key: Shares, bits: Shares) -> list[tuple[int, int]]:
    """Multiplies k_0 and every 1 + x_i(k_i - 1) in a tree, and opens the product only in the exponent."""
    first, *rest = key
    blocks = len(bits) // len(rest)
    chosen = await runtime.multiply(bits, [k - 1 for k in rest] * blocks)
    # A row for each factor, with a share for each block. Two halves of the list are whole rows.
    factors = [share + 1 for i in range(len(rest)) for share in chosen[i :: len(rest)]] + [first] * blocks
    while half := len(factors) // blocks // 2 * blocks:
        factors = await runtime.multiply(factors[:half], factors[half : 2 * half]) + factors[2 * half :]
    return await runtime.open_base_multiples(factors)
