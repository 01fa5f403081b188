"""What the steps need of a homomorphic scheme. A ciphertext holds one bit."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from .stored import Reader, Writer

Ciphertext = Any
"""OpenFHE has no type stubs."""
Operations = Mapping[int, Callable[[Ciphertext, Ciphertext], Ciphertext]]

LEVELLED, GATES = NAMES = ("levelled", "gates")


class Scheme(Protocol):
    def generate(self, depth: int, secret: Writer, server: Writer) -> None:
        """Makes keys and stores them. After this it can encrypt."""

    def load_secret(self, file: Reader) -> None:
        """After this it can decrypt."""

    def load_server(self, file: Reader, key_bits: int) -> tuple[list[Ciphertext], Operations]:
        """The cipher's encrypted key, and a function for each kind of gate."""

    def encrypt(self, bit: int) -> Ciphertext: ...

    def decrypt(self, ciphertext: Ciphertext) -> int | None:
        """None if it can tell that this is no bit under its key."""

    def to_bytes(self, ciphertext: Ciphertext) -> bytes: ...

    def from_bytes(self, content: bytes) -> Ciphertext: ...


def named(name: str) -> Scheme:
    """Loads OpenFHE."""
    from .gates import Gates
    from .levelled import Levelled

    return Levelled() if name == LEVELLED else Gates()


def of(file: Reader) -> Scheme:
    return named(file.text("scheme", "|".join(NAMES)))
