"""The table of `cluster`: a 1 MB excerpt on VOLE, by one one-thread worker and by two, on loopback.

`seconds` is the whole command with --no-verify. The coordinator's check is `keyproof verify`, timed apart.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from keyproof_engines import keyproof

BYTES = 1_000_000
HEADER = "engine,statement,one_worker_seconds,two_workers_seconds,speedup,verify_seconds,proof_bytes"
CASES = ["cluster,1 MB excerpt"]


def _seconds(work: Callable[..., object], *arguments: str) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def measure(run: Callable[..., str], _case: str, rounds: int) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        data, key, sealed, job, proof = (f"{folder}/{n}" for n in ("data", "key", "sealed", "job", "proof"))
        Path(data).write_bytes(os.urandom(BYTES))
        keyproof.call("keygen", "-o", key)
        keyproof.call("seal", data, "--key", key, "-o", sealed)
        excerpt = ["prove", "excerpt", sealed, "data", "--system", "vole", "--key", key, "--plan", "--force"]
        prove = ["cluster", "prove", job, "--local", "--no-verify", "--force", "-o", proof]
        # The first run installs Dask.
        keyproof.call(*excerpt, "--range", "0..1", "-o", job)
        run(*prove)

        keyproof.call(*excerpt, "--range", f"0..{BYTES}", "-o", job)
        times: dict[str, list[float]] = {"1": [], "2": []}
        checks = []
        for workers in [*times] * rounds:
            times[workers].append(_seconds(run, *prove, "--workers", workers))
            checks.append(_seconds(keyproof.call, "verify", proof, "--file", sealed))
        one, two, check = map(statistics.median, (*times.values(), checks))
        return [f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}", f"{check:.1f}", str(os.path.getsize(proof))]
