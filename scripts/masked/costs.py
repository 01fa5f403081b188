"""Counts what masking costs. The arguments are the keyproof command and a CSV file to write."""

import csv
import random
import sys
from pathlib import Path

from cortex import Cortex
from sboxes import AES, PRESENT, mask

# Goudarzi and Rivain (CHES 2016), Table 10: the cycles of 16 S-boxes, by their width, as the
# coefficients of d squared, d and 1 for d shares.
PAPER = {4: (59, 1068, 994), 8: (656, 19786, 5764)}


def row(keyproof: str, name: str, table: list[int], shares: int) -> dict[str, str | int]:
    masked = mask(keyproof, table, shares)
    core, generator = Cortex(masked, "gcc"), random.Random(1)
    secrets = generator.choices(range(len(table)), k=32)
    trace = core.call(secrets, lambda: generator.getrandbits(32))
    square, linear, constant = PAPER[masked.bits]
    return {
        "table": name,
        "shares": shares,
        "ands": masked.ands,
        "refreshes": masked.refreshes,
        "random_words": masked.random_words,
        "source_bytes": len(masked.source),
        "code_bytes": core.code_bytes,
        "instructions_for_32": len(trace.addresses),
        "paper_cycles_for_16": square * shares**2 + linear * shares + constant,
    }


def main(keyproof: str, output: Path) -> None:
    rows = []
    for name, table in (("present", PRESENT), ("aes", AES)):
        for shares in range(2, 21):
            rows.append(row(keyproof, name, table, shares))
            print(*rows[-1].values(), flush=True)
    with output.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
