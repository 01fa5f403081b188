"""Stands for keyproof on a worker: `faulty_prover.py FAULT FOLDER KEYPROOF ARGUMENTS...`.

It keeps each part that it makes in FOLDER, named after its fault and windows. A fault that ends in -once
strikes only the first worker to come.
"""

import os
import signal
import struct
import subprocess
import sys
from pathlib import Path

IV = (0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19)
ORDER = (2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8)
QUARTERS = [(i, 4 + (i + s) % 4, 8 + (i + 2 * s) % 4, 12 + (i + 3 * s) % 4) for s in (0, 1) for i in range(4)]
START, END, PARENT, ROOT = 1, 2, 4, 8


def compress(chain, block, counter, flags):
    v, words = [*chain, *IV[:4], counter, 0, len(block), flags], struct.unpack("<16I", block.ljust(64, b"\0"))
    for _ in range(7):
        for i, (a, b, c, d) in enumerate(QUARTERS):
            for x, y, z, word, turn in (
                (a, b, d, words[2 * i], 16),
                (c, d, b, 0, 12),
                (a, b, d, words[2 * i + 1], 8),
                (c, d, b, 0, 7),
            ):
                v[x] = (v[x] + v[y] + word) & 0xFFFFFFFF
                v[z] = ((v[z] ^ v[x]) * 0x100000001 >> turn) & 0xFFFFFFFF
        words = [words[i] for i in ORDER]
    return [v[i] ^ v[i + 8] for i in range(8)]


def blake3(data, chunk=0, root=ROOT):
    """A liar needs it for a part's checksum."""
    if len(data) > 1024:
        left = 1 << (len(data) - 1).bit_length() - 1
        halves = blake3(data[:left], chunk, 0) + blake3(data[left:], chunk + left // 1024, 0)
        return struct.pack("<8I", *compress(IV, halves, 0, PARENT | root))
    chain = IV
    for at in range(0, len(data), 64):
        chain = compress(
            chain, data[at : at + 64], chunk, START * (at == 0) | (END | root) * (at + 64 >= len(data))
        )
    return struct.pack("<8I", *chain)


def is_first(folder):
    try:
        (folder / "struck").mkdir()
    except FileExistsError:
        return False
    return True


def main(fault, folder, *command):
    if command[1:3] != ("windows", "prove"):
        os.execv(command[0], command)
    folder = Path(folder)
    part = bytearray(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    if fault.endswith("-once") and not is_first(folder):
        fault = "none"
    (folder / f"{fault} {command[4]} {os.getpid()}.part").write_bytes(part)
    if fault.startswith(("kill", "stop")):
        os.kill(os.getppid(), signal.SIGKILL if fault.startswith("kill") else signal.SIGSTOP)
    if fault.startswith(("kill", "stop", "wait")):
        signal.pause()
    if fault in ("damage", "lie"):
        part[len(part) // 2] ^= 1
    if fault == "lie":
        part[-32:] = blake3(bytes(part[:-32]))
    sys.stdout.buffer.write(b"rubbish" if fault == "rubbish" else part)


if __name__ == "__main__":
    main(*sys.argv[1:])
