"""Tables, and the masked C that keyproof writes for them."""

import json
import subprocess
from dataclasses import dataclass

PRESENT = [12, 5, 6, 11, 9, 0, 10, 13, 3, 14, 15, 8, 4, 7, 1, 2]


def _aes() -> list[int]:
    """FIPS 197, section 5.1.1: the inverse in GF(256), and then an affine map."""
    powers = [1]
    for _ in range(254):
        last = powers[-1]
        powers.append(last ^ (last << 1) ^ (0x11B if last & 0x80 else 0))
    table = [0x63] * 256
    for exponent, x in enumerate(powers):
        inverse = powers[-exponent]
        for turn in range(5):
            table[x] ^= (inverse << turn | inverse >> (8 - turn)) & 0xFF
    return table


AES = _aes()


@dataclass(frozen=True)
class Masked:
    """The C for a table with as many bits out as in, and what keyproof said of it."""

    table: list[int]
    shares: int
    source: str
    ands: int
    refreshes: int
    random_words: int

    @property
    def bits(self) -> int:
        return len(self.table).bit_length() - 1


def mask(keyproof: str, table: list[int], shares: int) -> Masked:
    run = subprocess.run(
        [keyproof, "sbox", "-", "--masked-c", "-", "--shares", str(shares), "--json"],
        input=" ".join(map(hex, table)),
        capture_output=True,
        text=True,
        check=False,
    )
    if run.returncode != 0:
        raise SystemExit(run.stderr)
    said = json.loads(run.stderr)["masked"]
    return Masked(table, shares, run.stdout, said["ands"], said["refreshes"], said["random_words"])
