"""First-order leakage in the values of registers.

Each lane of a call is an S-box with a secret and masks of its own, and so a sample of its own. For
each register at each instruction, Pearson's chi-squared test asks whether the lane's bit depends
on the lane's secret. Unlike a test of one fixed input against random ones, that looks at every
function of the secret. It does not look at two values together, such as a register's old and new.
"""

import random
from dataclasses import dataclass

import numpy as np

from cortex import REGISTERS, Cortex

# In standard deviations. The usual 4.5 would be passed by chance among 100,000 tests.
THRESHOLD = 7.0
CALLS = 64


@dataclass(frozen=True)
class Finding:
    """The register that depends most on the secret."""

    score: float
    register: str
    address: int
    tests: int

    @property
    def leaks(self) -> bool:
        return self.score > THRESHOLD


def measure(core: Cortex, *, masks: bool = True) -> Finding:
    """Without `masks`, every mask and random word is 0, so the first share is the secret."""
    generator = random.Random(1)
    classes, samples = len(core.masked.table), 32 * CALLS
    secrets = list(range(classes)) * (samples // classes)
    generator.shuffle(secrets)

    paths, traces = set(), []
    for first in range(0, samples, 32):
        lanes = secrets[first : first + 32]
        trace = core.call(lanes, lambda: generator.getrandbits(32) if masks else 0)
        paths.add(trace.addresses)
        traces.append(np.frombuffer(trace.values, dtype="<u4"))
    if len(paths) != 1:
        raise SystemExit("the order of the instructions depends on the data")

    ones = np.zeros((classes, traces[0].size), dtype=np.uint16)
    for sample, secret in enumerate(secrets):
        ones[secret] += traces[sample // 32] >> (sample % 32) & 1
    share = ones.sum(axis=0) / samples
    expected = share * (samples // classes)
    spread = expected * (1 - share)
    # A register that is all zeros or all ones has no spread, and no deviation either.
    chi_squared = sum((row - expected) ** 2 for row in ones) / np.where(spread > 0, spread, 1)
    # Wilson and Hilferty: the cube root is nearly normal.
    variance = 2 / (9 * (classes - 1))
    scores = (np.cbrt(chi_squared / (classes - 1)) - 1 + variance) / variance**0.5

    step, register = divmod(int(scores.argmax()), len(REGISTERS))
    address = trace.addresses[max(step - 1, 0)]
    return Finding(float(scores.max()), list(REGISTERS)[register], address, scores.size)
