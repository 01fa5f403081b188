"""Compiles masked C for Cortex-M4, and runs it in an emulator."""

import struct
import subprocess
import tempfile
from collections.abc import Callable
from functools import reduce
from operator import xor
from pathlib import Path

from sboxes import Masked
from unicorn import UC_ARCH_ARM, UC_HOOK_CODE, UC_MODE_MCLASS, UC_MODE_THUMB, arm_const
from unicorn.unicorn import Uc

STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
COMPILERS = {"gcc": ["arm-none-eabi-gcc"], "clang": ["clang", "--target=thumbv7em-none-eabi"]}
# With no floating point unit, values are only ever in REGISTERS or in memory.
TARGET = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=soft", "-ffreestanding", "-O2"]
REGISTERS = {f"r{i}": getattr(arm_const, f"UC_ARM_REG_R{i}") for i in [*range(13), 14]}

CODE, RETURN, GENERATOR = 0x1000, 0x100, 0x200
RAM, SIZE = 0x2000_0000, 0x10_0000
IN, OUT, CURSOR, RANDOM = (RAM + offset for offset in (0, 0x1000, 0x2000, 0x2004))
# Returns the word at the address in CURSOR, and moves that on:
# ldr r1, [pc, #8]; ldr r2, [r1]; ldmia r2!, {r0}; str r2, [r1]; bx lr; nop; .word CURSOR
GENERATOR_CODE = struct.pack("<6HI", 0x4902, 0x680A, 0xCA01, 0x600A, 0x4770, 0xBF00, CURSOR)


def _build(source: str, compiler: str) -> tuple[bytes, int]:
    """The image to load at CODE, and the address of masked_sbox."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "s.c").write_text(source)
        for command in (
            [*COMPILERS[compiler], *STRICT, *TARGET, "-c", "s.c"],
            ["arm-none-eabi-ld", f"-Ttext={CODE:#x}", "-emasked_sbox", "-znoexecstack", "s.o"],
            ["arm-none-eabi-objcopy", "-Obinary", "-j.text", "-j.rodata", "a.out", "image"],
        ):
            subprocess.run(command, cwd=folder, check=True)
        # The entry point is at byte 24 of a 32-bit ELF file.
        (entry,) = struct.unpack_from("<I", Path(folder, "a.out").read_bytes(), 24)
        return Path(folder, "image").read_bytes(), entry


def _slice(values: list[int], bit: int) -> int:
    return sum((value >> bit & 1) << lane for lane, value in enumerate(values))


class Cortex:
    def __init__(self, masked: Masked, compiler: str) -> None:
        image, self._entry = _build(masked.source, compiler)
        self.masked = masked
        self.code_bytes = len(image)
        self._core = Uc(UC_ARCH_ARM, UC_MODE_THUMB | UC_MODE_MCLASS)
        self._core.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M4)
        self._core.mem_map(0, SIZE)
        self._core.mem_map(RAM, SIZE)
        self._core.mem_write(CODE, image)
        self._core.mem_write(GENERATOR, GENERATOR_CODE)
        self._path: list[int] = []
        self._values: list[tuple[int, ...]] | None = None
        self._numbers = list(REGISTERS.values())
        self._core.hook_add(UC_HOOK_CODE, self._step, begin=CODE, end=CODE + len(image))

    def _step(self, _core: Uc, address: int, _size: int, _data: object) -> None:
        self._path.append(address)
        if self._values is not None:
            self._values.append(self._core.reg_read_batch(self._numbers))

    def _write(self, address: int, words: list[int]) -> None:
        self._core.mem_write(address, struct.pack(f"<{len(words)}I", *words))

    def _read(self, address: int, count: int) -> list[int]:
        return list(struct.unpack(f"<{count}I", self._core.mem_read(address, 4 * count)))

    def call(
        self,
        secrets: list[int],
        draw: Callable[[], int],
        values: list[tuple[int, ...]] | None = None,
    ) -> list[int]:
        """Runs 32 S-boxes with masks from `draw`, and checks the result.

        Returns the address of each instruction, leaving out the generator's. `values` gets the
        registers before each of them, and after the last.
        """
        masked, row = self.masked, 4 * self.masked.shares
        for bit in range(masked.bits):
            masks = [draw() for _ in range(masked.shares - 1)]
            self._write(IN + row * bit, [reduce(xor, masks, _slice(secrets, bit)), *masks])
        self._write(CURSOR, [RANDOM])
        self._write(RANDOM, [draw() for _ in range(masked.random_words)])
        # An odd address is one of Thumb code.
        start = {"r0": OUT, "r1": IN, "r2": GENERATOR | 1, "r14": RETURN | 1}
        for name, number in REGISTERS.items():
            self._core.reg_write(number, start.get(name, 0))
        self._core.reg_write(arm_const.UC_ARM_REG_SP, RAM + SIZE)
        self._path, self._values = [], values
        self._core.emu_start(self._entry | 1, RETURN)
        if values is not None:
            values.append(self._core.reg_read_batch(self._numbers))

        entries = [masked.table[secret] for secret in secrets]
        for bit in range(masked.bits):
            if reduce(xor, self._read(OUT + row * bit, masked.shares)) != _slice(entries, bit):
                raise SystemExit(f"output {bit} is not the table's")
        if self._read(CURSOR, 1) != [RANDOM + 4 * masked.random_words]:
            raise SystemExit("the code does not take the random words that keyproof reported")
        return self._path
