"""How many of BFV's levels a circuit uses up.

OpenFHE sizes its modulus for a number of products in a row, and takes sums to be free. LowMC's are not: a
round adds up half of the state. So this estimates each wire's noise, and turns that back into levels. If it
ever falls short, decryption notices.
"""

import math
from collections import Counter
from typing import NamedTuple

from ..circuit import AND, XOR
from .program import Keystream

LEVEL_BITS = 16
"""OpenFHE allows a product to multiply the noise by 4Nt or more. The plaintext modulus t is 2, and the
ring's dimension N is at least 2^13 for all but the shallowest circuits."""
_CEILING = 1e100
"""Keeps sums finite. Reaching it adds 21 levels."""


class _Noise(NamedTuple):
    """In units of what OpenFHE allows at this depth."""

    depth: int
    sources: int
    """A bit for each product, or input, of this depth that the wire is a sum of."""
    newest: float
    """What comes from those sources."""
    older: float

    def seen_from(self, depth: int) -> float:
        return math.ldexp(min(self.newest + self.older, _CEILING), LEVEL_BITS * (self.depth - depth))


def _sum(a: _Noise, b: _Noise) -> _Noise:
    if a.depth != b.depth:
        low, high = sorted((a, b))
        return _Noise(high.depth, high.sources, high.newest, high.older + low.seen_from(high.depth))
    # Different sources have independent noise. That of a shared source does not cancel, as its bit does.
    newest = a.newest + b.newest if a.sources & b.sources else math.hypot(a.newest, b.newest)
    return _Noise(a.depth, a.sources | b.sources, min(newest, _CEILING), a.older + b.older)


def depth_for(keystream: Keystream) -> int:
    """Enough for any counter, since a known bit has less noise than the fresh one that stands for it here."""
    counts: Counter[int] = Counter()

    def source(depth: int, amount: float) -> _Noise:
        counts[depth] += 1
        # Sources that share a bit only seem to be dependent, which errs on the safe side.
        return _Noise(depth, 1 << counts[depth] % 1024, amount, 0)

    wires = [source(0, 1) for _ in range(keystream.key_bits + keystream.counter_bits)]
    for kind, a, b in keystream.gates:
        if kind == AND:
            depth = max(wires[a].depth, wires[b].depth)
            wires.append(source(depth + 1, (wires[a].seen_from(depth) + wires[b].seen_from(depth)) / 2))
        else:
            wires.append(_sum(wires[a], wires[b]) if kind == XOR else wires[a])
    outputs = (wires[wire] for wire in keystream.outputs)
    levels = (each.depth + math.log2(max(1, each.seen_from(each.depth))) / LEVEL_BITS for each in outputs)
    return max(1, math.ceil(max(levels)))
