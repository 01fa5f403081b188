"""Keys, blocks and outputs: lists of integers, written as keyproof and its vectors write them."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass

from .errors import BadInput

Values = list[int]

MOST_BLOCKS = 4096


@dataclass(frozen=True)
class Domain:
    """Strings of `bits` bits, in hex, or the integers modulo `prime`, in decimal."""

    bits: int
    prime: int | None = None

    @staticmethod
    def field(prime: int) -> "Domain":
        return Domain(prime.bit_length(), prime)

    @property
    def size(self) -> int:
        return self.prime or 1 << self.bits

    @property
    def hex_digits(self) -> int:
        return -(-self.bits // 4)

    def sample(self) -> int:
        return secrets.randbelow(self.size)

    def subtract(self, a: int, b: int) -> int:
        return (a - b) % self.prime if self.prime else a ^ b

    def format(self, value: int) -> str:
        return str(value) if self.prime else f"{value:0{self.hex_digits}x}"

    def parse(self, text: str, what: str) -> int:
        text = "".join(text.lower().split())
        if self.prime and not text.startswith("0x"):
            if not re.fullmatch("[0-9]{1,1000}", text):
                raise BadInput(f"{what} is neither a decimal number nor hex that starts with 0x")
            value = int(text)
        elif re.fullmatch("(0x)?[0-9a-f]+", text):
            value = int(text, 16)
        else:
            raise BadInput(f"{what} is not hex")
        if value >= self.size:
            fault = "is not below the field's prime" if self.prime else f"has more than {self.bits} bits"
            raise BadInput(f"{what} {fault}")
        return value


def parse_values(domains: Sequence[Domain], text: str, what: str) -> Values:
    words = text.split(",")
    if len(words) != len(domains):
        raise BadInput(f"{what} has {len(words)} values between commas, and needs {len(domains)}")
    return [domain.parse(word, what) for domain, word in zip(domains, words, strict=True)]


def format_values(domains: Sequence[Domain], values: Values) -> str:
    return ",".join(domain.format(value) for domain, value in zip(domains, values, strict=True))


def width(domains: Sequence[Domain]) -> int:
    return sum(domain.bits for domain in domains)


def to_bits(domains: Sequence[Domain], values: Values) -> list[int]:
    """Each value in turn, least significant bit first, as on a circuit's wires."""
    return [value >> i & 1 for domain, value in zip(domains, values, strict=True) for i in range(domain.bits)]


def from_bits(domains: Sequence[Domain], bits: Sequence[int]) -> Values:
    rest = iter(bits)
    return [sum(next(rest) << i for i in range(domain.bits)) for domain in domains]


def chunks(items: Sequence[int], size: int) -> list[Sequence[int]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
