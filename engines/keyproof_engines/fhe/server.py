"""The step of the party that has no secret key."""

import os
import shutil
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import BadInput
from . import program, scheme, stored
from .counter_mode import Message
from .scheme import Ciphertext
from .stored import Reader

_TRIALS = 7


@dataclass(frozen=True)
class Estimate:
    gates: int
    seconds: float
    cpu_seconds: float
    memory_bytes: int
    """For the ciphertexts that are alive at once."""
    result_bytes: int

    def __str__(self) -> str:
        return (
            f"{self.gates:,} gates will take about {_duration(self.seconds)} and {size(self.memory_bytes)} "
            f"of memory for ciphertexts, and give {size(self.result_bytes)}."
        )

    def check_fits(self, folder: Path) -> None:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        if self.memory_bytes > memory:
            raise BadInput(f"this machine has {size(memory)} of memory; --scheme gates needs far less")
        if self.result_bytes > (free := shutil.disk_usage(folder).free):
            raise BadInput(f"the output's disk has only {size(free)} free")


class Server:
    def __init__(self, file: Reader) -> None:
        self._setup, self._keystream = file.setup, file.keystream()
        self._fhe = scheme.of(file)
        self._key, self._operations = self._fhe.load_server(file, self._keystream.key_bits)

    def estimate(self, messages: Sequence[Message]) -> Estimate:
        """Times each kind of gate here, with these keys. One block stands for all of its length."""
        programs: dict[int, program.Program] = {}
        repeats: dict[int, int] = {}
        for message in messages:
            for counter, bits in message.blocks(self._keystream):
                if len(bits) not in programs:
                    programs[len(bits)] = program.decryption(self._keystream, counter, bits)
                repeats[len(bits)] = repeats.get(len(bits), 0) + 1
        costs = {kind: self._time(kind) for kind in self._operations}
        counts = [
            (kind, count * repeats[length])
            for length, each in programs.items()
            for kind, count in each.counts().items()
        ]
        ciphertext_bytes = len(self._fhe.to_bytes(self._key[0]))
        return Estimate(
            gates=sum(count for _, count in counts),
            seconds=sum(count * costs[kind][0] for kind, count in counts),
            cpu_seconds=sum(count * costs[kind][1] for kind, count in counts),
            memory_bytes=ciphertext_bytes * max(each.most_alive() for each in programs.values()),
            result_bytes=ciphertext_bytes * sum(len(message.bits) for message in messages),
        )

    def transcipher(self, message: Message, path: Path) -> None:
        with stored.writing(path, "result", self._setup, {"bits": len(message.bits)}) as result:
            place = 0
            for counter, bits in message.blocks(self._keystream):
                for bit in program.decryption(self._keystream, counter, bits).run(
                    self._key, self._operations
                ):
                    result.put(f"bit/{place}", self._fhe.to_bytes(bit))
                    place += 1

    def _time(self, kind: int) -> tuple[float, float]:
        """Seconds on the clock, and of CPU time."""
        key: list[Ciphertext] = self._key
        # A gate's operands must differ, even if the key has one bit.
        other = self._fhe.from_bytes(self._fhe.to_bytes(key[-1]))
        clock, cpu = [], []
        for trial in range(_TRIALS):
            start, cpu_start = time.perf_counter(), time.process_time()
            self._operations[kind](key[trial % len(key)], other)
            clock.append(time.perf_counter() - start)
            cpu.append(time.process_time() - cpu_start)
        return statistics.median(clock), statistics.median(cpu)


def size(count: int) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6), ("kB", 1e3)):
        if count >= scale:
            return f"{count / scale:,.1f} {unit}"
    return f"{count} bytes"


def _duration(seconds: float) -> str:
    for unit, scale in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * scale:
            return f"{seconds / scale:,.1f} {unit}"
    return f"{seconds:.1f} seconds"
