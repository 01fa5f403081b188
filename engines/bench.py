"""What `scripts/bench engines` runs: tables for the MPC engines, FHE and the cluster, on standard output.

KEYPROOF_BENCH_ROUNDS is the number of runs, and KEYPROOF_BENCH_ONLY a pattern for the rows' first cells.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import bench_cluster
import bench_fhe

RUN = Path(__file__).resolve().parent / "run"
COSTS = {"seconds": ".3f", "cpu_seconds": ".3f", "bytes": ".0f", "rounds": ".0f"}
BOOLEAN = ("aes-128", "lowmc-256-128-63-14", "speedy-7-192", "simon-128-128")


@dataclass(frozen=True)
class Case:
    engine: str
    cipher: str
    protocol: str
    blocks: int

    def __str__(self) -> str:
        return ",".join(map(str, astuple(self)))


CASES = [
    *(Case("garbled", cipher, "", 1) for cipher in BOOLEAN),
    *(Case("shared", cipher, "", blocks) for cipher in BOOLEAN for blocks in (1, 16)),
    *(Case("shared", "mimc3-p128-73", way, blocks) for way in ("basic", "cube") for blocks in (1, 256)),
    *(Case("shared", "legendre-bit", "", blocks) for blocks in (1, 256)),
    *(Case("shared", prf, "", blocks) for prf in ("legendre-field", "naor-reingold") for blocks in (1, 16)),
]


def run(*arguments: str) -> str:
    done = subprocess.run([RUN, *arguments], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def measure(case: Case, rounds: int) -> list[str]:
    """The median of each cost. Every run's outputs must be those of the cipher in software."""
    with tempfile.TemporaryDirectory() as folder:
        run("keygen", "--cipher", case.cipher, "-o", f"{folder}/key")
        task = ["--cipher", case.cipher, "--key", f"{folder}/key", *map(str, range(case.blocks))]
        expected = run("clear", *task).split()
        protocol = ["--protocol", case.protocol] if case.protocol else []
        results = [json.loads(run(case.engine, "--local", "--json", *protocol, *task)) for _ in range(rounds)]
    if any(result["ciphertexts"] != expected for result in results):
        sys.exit(f"{case} gave a wrong output")
    return [format(statistics.median(each[cost] for each in results), form) for cost, form in COSTS.items()]


def main() -> None:
    pattern = os.environ.get("KEYPROOF_BENCH_ONLY", "")
    rounds = int(os.environ.get("KEYPROOF_BENCH_ROUNDS", "5"))
    tables: list[tuple[str, Sequence[Any], Callable[[Any, int], list[str]]]] = [
        (",".join(["engine,cipher,protocol,blocks", *COSTS]), CASES, measure),
        (bench_fhe.HEADER, bench_fhe.CASES, partial(bench_fhe.measure, run)),
        (bench_cluster.HEADER, bench_cluster.CASES, partial(bench_cluster.measure, run)),
    ]
    gap = ""
    for header, cases, costs in tables:
        if chosen := [case for case in cases if re.search(pattern, str(case))]:
            print(gap + header)
            gap = "\n"
            for case in chosen:
                print(case, *costs(case, rounds), sep=",", flush=True)
    if not gap:
        sys.exit("KEYPROOF_BENCH_ONLY matches no row")


if __name__ == "__main__":
    main()
