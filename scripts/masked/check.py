"""Checks the compiled form of the masked C. The argument is the keyproof command."""

import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from cortex import COMPILERS, STRICT, Cortex
from leakage import Finding, measure
from sboxes import AES, PRESENT, Masked, mask

DRIVER = Path(__file__).resolve().parents[2] / "tests/cli/masked_driver.c"
MOST_SOURCE_BYTES = 250_000


def expect(name: str, finding: Finding, *, leaks: bool) -> None:
    print(
        f"{name}: {'leaks' if finding.leaks else 'no leak'}; the highest of {finding.tests} scores"
        f" is {finding.score:.1f}, in {finding.register} after {finding.address:#x}",
        flush=True,
    )
    if finding.leaks != leaks:
        raise SystemExit("this control must leak" if leaks else "the masked code leaks")


def edited(masked: Masked, *edits: tuple[str, str]) -> Masked:
    source = masked.source
    for pattern, replacement in edits:
        source, count = re.subn(pattern, replacement, source)
        if count == 0:
            raise SystemExit(f"the C has no {pattern}")
    return replace(masked, source=source)


def run_on_host(name: str, masked: Masked) -> None:
    if len(masked.source) > MOST_SOURCE_BYTES:
        raise SystemExit(f"{name} takes {len(masked.source)} bytes of C")
    sizes = [f"-DINPUTS={masked.bits}", f"-DOUTPUTS={masked.bits}", f"-DSHARES={masked.shares}"]
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "s.c"), Path(folder, "driver")
        source.write_text(masked.source)
        for compiler in ("gcc", "clang"):
            flags = [*STRICT, "-O2", *sizes]
            subprocess.run([compiler, *flags, source, DRIVER, "-o", program], check=True)
            printed = [int(line) for line in subprocess.check_output([program]).split()]
            if printed != [masked.random_words, *masked.table]:
                raise SystemExit(f"{name} is wrong under {compiler}")
    print(f"{name}: right on this machine, from {len(masked.source)} bytes of C", flush=True)


def main(keyproof: str) -> None:
    present = {shares: mask(keyproof, PRESENT, shares) for shares in (2, 3, 4)}
    for compiler in COMPILERS:
        for shares, masked in present.items():
            core, name = Cortex(masked, compiler), f"PRESENT, {shares} shares, {compiler}"
            expect(name, measure(core), leaks=False)
            if shares == 2:
                expect(f"{name}, unmasked", measure(core, masks=False), leaks=True)

    portable = edited(present[2], (r"#if defined\(__GNUC__\).*", "#if 0"))
    expect("The barrier for other compilers", measure(Cortex(portable, "gcc")), leaks=False)
    bare = edited(present[2], (r"__asm__.*", ""), (r"volatile ", ""))
    expect("No barriers", measure(Cortex(bare, "gcc")), leaks=True)

    aes = mask(keyproof, AES, 2)
    expect("AES, 2 shares, gcc", measure(Cortex(aes, "gcc")), leaks=False)
    # With 256 inputs there are few samples of each. This shows that they reveal a partial leak.
    stuck = edited(aes, (r"= random\(\)", "= masked_hide(random() & 0)"))
    expect("AES, masked inputs, no randomness", measure(Cortex(stuck, "gcc")), leaks=True)

    run_on_host("AES, 20 shares", mask(keyproof, AES, 20))
    run_on_host("A constant", mask(keyproof, [5] * 8, 2))
    run_on_host("A linear table", mask(keyproof, [x ^ x >> 1 for x in range(16)], 20))


if __name__ == "__main__":
    main(sys.argv[1])
