"""The table of `fhe`: one block on one thread, once. A run by gates takes up to hours, so it is estimated."""

import json
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

VECTORS = Path(__file__).resolve().parent.parent / "vectors"
HEADER = "engine,cipher,scheme,figures,gates,cpu_seconds,key_bytes,result_bytes"
CASES = [
    "fhe,lowmc-129-129-43-4,levelled,measured",
    "fhe,lowmc-256-128-63-14,levelled,measured",
    "fhe,aes-128,gates,estimated",
    "fhe,lowmc-256-128-63-14,gates,estimated",
    "fhe,speedy-7-192,gates,estimated",
    "fhe,simon-128-128,gates,estimated",
]


def measure(run: Callable[..., str], case: str, _rounds: int) -> list[str]:
    _, cipher, scheme, figures = case.split(",")
    vector = json.loads((VECTORS / f"{cipher}.json").read_text())["vectors"][-1]
    os.environ["OMP_NUM_THREADS"] = "1"
    is_run = figures == "measured"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "key").write_text(vector["key"])
        task = ["--cipher", cipher, "--scheme", scheme, "--key", f"{folder}/key", vector["plaintext"]]
        result = json.loads(run("fhe", "--local", "--json", *task, *([] if is_run else ["--estimate"])))
    if is_run and result["ciphertext"] != vector["ciphertext"]:
        raise SystemExit(f"{case} gave a wrong output")
    costs = ("gates", "cpu_seconds" if is_run else "estimated_cpu_seconds", "key_bytes", "result_bytes")
    return [f"{result[cost]:.0f}" for cost in costs]
