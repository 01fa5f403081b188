"""Compiles masked C for Cortex-M4, and runs it in an emulator."""

import ctypes
import struct
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from operator import xor
from pathlib import Path

from unicorn import UC_ARCH_ARM, UC_HOOK_CODE, UC_MODE_MCLASS, UC_MODE_THUMB, arm_const
from unicorn.unicorn import Uc

from sboxes import Masked

STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]
COMPILERS = {"gcc": ["arm-none-eabi-gcc"], "clang": ["clang", "--target=thumbv7em-none-eabi"]}
# With no floating point unit, values are only ever in REGISTERS or in memory.
TARGET = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=soft", "-ffreestanding", "-O2"]
REGISTERS = {f"r{i}": getattr(arm_const, f"UC_ARM_REG_R{i}") for i in range(15)}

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


@dataclass(frozen=True)
class Trace:
    """One call, without the generator's own instructions."""

    addresses: tuple[int, ...]
    # REGISTERS as little-endian words, before each instruction and after the last.
    values: bytes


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
        self._values = bytearray()
        self._find_registers()
        self._core.hook_add(UC_HOOK_CODE, self._step, begin=CODE, end=CODE + len(image))

    def _find_registers(self) -> None:
        """Reading a saved context is many times faster than asking for each register.

        Its layout is not documented, so plant values and see where they turn up.
        """
        marks = [0x5EED_0000 + 8 * i for i in range(len(REGISTERS))]
        for number, mark in zip(REGISTERS.values(), marks, strict=True):
            self._core.reg_write(number, mark)
        self._context = self._core.context_save()
        planted = struct.pack(f"<{len(marks)}I", *marks)
        offset = ctypes.string_at(self._context.context, self._context.size).index(planted)
        self._saved = (ctypes.c_char * len(planted)).from_address(
            self._context.context.value + offset
        )

    def _record(self) -> None:
        self._core.context_update(self._context)
        self._values += self._saved.raw

    def _step(self, _core: Uc, address: int, _size: int, _data: object) -> None:
        self._path.append(address)
        self._record()

    def _write(self, address: int, words: list[int]) -> None:
        self._core.mem_write(address, struct.pack(f"<{len(words)}I", *words))

    def _read(self, address: int, count: int) -> list[int]:
        return list(struct.unpack(f"<{count}I", self._core.mem_read(address, 4 * count)))

    def call(self, secrets: list[int], draw: Callable[[], int]) -> Trace:
        """Runs 32 S-boxes with masks from `draw`, and checks the result."""
        masked, row = self.masked, 4 * self.masked.shares
        for bit in range(masked.bits):
            masks = [draw() for _ in range(masked.shares - 1)]
            self._write(IN + row * bit, [reduce(xor, masks, _slice(secrets, bit)), *masks])
        self._write(CURSOR, [RANDOM])
        self._write(RANDOM, [draw() for _ in range(masked.random_words)])
        # An odd address is one of Thumb code.
        start = {"r0": OUT, "r1": IN, "r2": GENERATOR | 1, "r13": RAM + SIZE, "r14": RETURN | 1}
        for name, number in REGISTERS.items():
            self._core.reg_write(number, start.get(name, 0))
        self._path, self._values = [], bytearray()
        self._core.emu_start(self._entry | 1, RETURN)
        self._record()

        entries = [masked.table[secret] for secret in secrets]
        for bit in range(masked.bits):
            if reduce(xor, self._read(OUT + row * bit, masked.shares)) != _slice(entries, bit):
                raise SystemExit(f"output {bit} is not the table's")
        if self._read(CURSOR, 1) != [RANDOM + 4 * masked.random_words]:
            raise SystemExit("the code does not take the random words that keyproof reported")
        return Trace(tuple(self._path), bytes(self._values))
