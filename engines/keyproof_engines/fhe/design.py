"""Chooses a scheme for a cipher, and the form of its circuit that suits that scheme."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ..circuit import Circuit
from ..errors import BadInput
from . import layers, noise
from .counter_mode import keystream_of
from .program import Keystream
from .scheme import GATES, LEVELLED

MOST_DEPTH = 36
"""Beyond this the ring's dimension is 2^16, and one bit takes over 10 MB."""


@dataclass(frozen=True)
class Design:
    cipher: str
    scheme: str
    depth: int
    """The levels that BFV's parameters must allow."""
    keystream: Keystream = field(repr=False)
    warning: str = ""
    """What keyproof says of a weak cipher. Every encryption repeats it."""


def is_lowmc(name: str) -> bool:
    return name.startswith("lowmc")


def choose(
    circuit: Circuit, with_fewest_xors: Callable[[], Circuit], scheme: str | None, spare: int
) -> Design:
    """`with_fewest_xors` takes many seconds for LowMC, which has no use for it on BFV."""
    if scheme == GATES and spare:
        raise BadInput("--spare-depth is for the levelled scheme; gates have no limit on depth")
    is_demanded = scheme == LEVELLED or spare > 0
    if is_demanded or (scheme is None and is_lowmc(circuit.name)):
        keystream, depth = keystream_of(circuit), max(circuit.depths()) + spare
        if depth <= MOST_DEPTH:
            keystream = layers.rebuilt(keystream) if is_lowmc(circuit.name) else keystream
            depth = noise.depth_for(keystream) + spare
        if depth <= MOST_DEPTH:
            return Design(circuit.name, LEVELLED, depth, keystream)
        if is_demanded:
            raise BadInput(
                f"this needs {depth} levels or more, and the limit is {MOST_DEPTH}; use --scheme gates"
            )
    return Design(circuit.name, GATES, 0, keystream_of(with_fewest_xors()))
