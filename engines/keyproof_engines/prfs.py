"""The PRFs of "MPC-friendly symmetric key primitives" (Grassi et al., CCS 2016), in software.

Python's integers do not take constant time. pycryptodome is imported late, since only `shared` installs it.
"""

import hashlib
import math
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from .errors import BadInput
from .values import Domain, Values, to_bits


@dataclass(frozen=True)
class _Prf:
    name: str
    prime: int

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()

    @property
    def key(self) -> tuple[Domain, ...]:
        return (Domain.field(self.prime),)

    @property
    def block(self) -> tuple[Domain, ...]:
        return (Domain.field(self.prime),)

    @property
    def output(self) -> tuple[Domain, ...]:
        return (Domain.field(self.prime),)


@dataclass(frozen=True)
class Mimc(_Prf):
    """x <- (x + k + c_i)^e for each constant, and then + k."""

    exponent: int
    rounds: int
    seed: str
    first_constant_is_zero: bool

    @cached_property
    def constants(self) -> list[int]:
        """As keyproof's `keccak_chain` draws them."""
        from Crypto.Hash import keccak

        constants = [0] * self.first_constant_is_zero
        digest = keccak.new(digest_bits=256, data=self.seed.encode()).digest()
        while len(constants) < self.rounds:
            digest = keccak.new(digest_bits=256, data=digest).digest()
            constants.append(int.from_bytes(digest, "big") % self.prime)
        return constants

    def evaluate(self, key: Values, blocks: Sequence[Values]) -> list[Values]:
        (k,), states = key, [x for (x,) in blocks]
        for c in self.constants:
            states = [pow(x + k + c, self.exponent, self.prime) for x in states]
        return [[(x + k) % self.prime] for x in states]


@dataclass(frozen=True)
class Legendre(_Prf):
    """The sum of 2^i L(k_i + x), where L is 1 on squares, 0 on other units, and one half at zero."""

    output_bits: int

    @property
    def key(self) -> tuple[Domain, ...]:
        return (Domain.field(self.prime),) * self.output_bits

    def symbol(self, a: int) -> int:
        """1, -1 or 0, by Euler's criterion."""
        return (pow(a, self.prime // 2, self.prime) + 1) % self.prime - 1

    def evaluate(self, key: Values, blocks: Sequence[Values]) -> list[Values]:
        half = (self.prime + 1) // 2
        return [
            [sum((self.symbol(k + x) + 1) << i for i, k in enumerate(key)) * half % self.prime]
            for (x,) in blocks
        ]


@dataclass(frozen=True)
class NaorReingold(_Prf):
    """Ed25519's base point times k_0, and times k_(i+1) for each bit i that is set in the block."""

    input_bits: int

    @property
    def key(self) -> tuple[Domain, ...]:
        return (Domain.field(self.prime),) * (1 + self.input_bits)

    @property
    def block(self) -> tuple[Domain, ...]:
        return (Domain(self.input_bits),)

    @property
    def output(self) -> tuple[Domain, ...]:
        return (Domain(256),)

    @staticmethod
    def encode(x: int, y: int) -> Values:
        """The point's 32 bytes, as in RFC 8032."""
        return [int.from_bytes((y | (x & 1) << 255).to_bytes(32, "little"), "big")]

    def evaluate(self, key: Values, blocks: Sequence[Values]) -> list[Values]:
        from Crypto.PublicKey.ECC import EccPoint

        base = EccPoint(*_ED25519_BASE, curve="Ed25519")
        outputs = []
        for block in blocks:
            chosen = (k for k, bit in zip(key, [1, *to_bits(self.block, block)], strict=True) if bit)
            point = base * (math.prod(chosen) % self.prime)
            outputs.append(self.encode(int(point.x), int(point.y)))
        return outputs


Prf = Mimc | Legendre | NaorReingold

_ED25519_ORDER = 2**252 + 27742317777372353535851937790883648493
_ED25519_BASE = (
    15112221349535400772501151409588531511454012693041857206046113283949847762202,
    46316835694926478169428394003475163141307993866256225615783033603165251855960,
)
_BN254 = 0x30644E72E131A029B85045B68181585D2833E84879B9709143E1F593F0000001
_BLS12_381 = 0x73EDA753299D7D483339D80809A1D80553BDA402FFFE5BFEFFFFFFFF00000001
_PALLAS = 0x40000000000000000000000000000000224698FC094CF91B992D30ED00000001
# The largest 128-bit prime on which cubing is a permutation.
_P128 = 2**128 - 173
# Legendre keys fall in about sqrt(p) steps. This is the largest 256-bit prime, so that a sum of 256 bits
# is almost uniform in its field.
_P256 = 2**256 - 189

NAMED: dict[str, Prf] = {
    prf.name: prf
    for prf in (
        Mimc("mimc3-p128", _P128, 3, 82, "mimc3-p128", True),
        Mimc("mimc3-p128-73", _P128, 3, 73, "mimc3-p128", True),
        Mimc("mimc5-bls12-381", _BLS12_381, 5, 111, "seed", False),
        Mimc("mimc5-bn254", _BN254, 5, 110, "seed", False),
        Mimc("mimc5-pallas", _PALLAS, 5, 110, "seed", False),
        Mimc("mimc7-bn254", _BN254, 7, 91, "mimc", True),
        Legendre("legendre-bit", _P256, 1),
        Legendre("legendre-field", _P256, 256),
        NaorReingold("naor-reingold", _ED25519_ORDER, 128),
    )
}


def find(name: str) -> Prf | None:
    """A named PRF, or legendre-bit-P or legendre-field-P for a prime P in decimal."""
    match = re.fullmatch("legendre-(bit|field)-([1-9][0-9]{0,999})", name)
    if match is None:
        return NAMED.get(name)
    prime = int(match[2])
    # The protocol's random mask must not be zero, so the field cannot be small.
    if not (40 <= prime.bit_length() <= 384 and _is_prime(prime)):
        raise BadInput("the Legendre PRF needs a prime of 40 to 384 bits")
    return Legendre(name, prime, 1 if match[1] == "bit" else prime.bit_length())


def _is_prime(n: int) -> bool:
    """Miller and Rabin's test, for n above 3."""
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for _ in range(64):
        x = pow(2 + secrets.randbelow(n - 3), (n - 1) >> twos, n)
        if x != 1 and all(pow(x, 1 << i, n) != n - 1 for i in range(twos)):
            return False
    return True
