"""The four files. Each is a ZIP archive without compression, whose CRCs find damage.

Its member `about.json` has `format` ("keyproof-fhe"), `version`, `kind`, and `setup`, a random name that
the files of one setup share. The rest depends on the kind:

- "secret" and "server" have `cipher`, its `warning`, `scheme`, `key_bits` and `counter_bits`, and the
  members `gates` (a kind and two wires for each) and `outputs`, as little-endian u32. A secret has the
  cipher's `key`, a byte for each bit, and OpenFHE's `secret-key`. A server's has `evaluation-key`, and
  `key/N` for each encrypted bit. On BFV both have OpenFHE's `context`.
- "data" has `nonce` in hex and `bits`, and the member `ciphertext`.
- "result" has `bits`, and `bit/N` for each, from the first byte's most significant.

OpenFHE's objects are in its own binary form, so any program that uses it can load them.
"""

import json
import re
import shutil
import struct
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

from ..circuit import AND, NOT, XOR
from ..errors import BadInput
from .counter_mode import Message, bits_of, bytes_of
from .program import Keystream

FORMAT, VERSION = "keyproof-fhe", 1
MOST_DATA_BYTES = 1 << 16
MOST_PORT_BITS = 1 << 20

_PIECE_BYTES = 1 << 20
_KINDS = {
    "secret": "a client's secret, which `fhe setup --secret` writes",
    "server": "a server's key, which `fhe setup -o` writes",
    "data": "data in counter mode, which `fhe encrypt` writes",
    "result": "homomorphic ciphertexts, which `fhe transcipher` writes",
}
_ZIP_ERRORS = (zipfile.BadZipFile, EOFError, KeyError, OSError, OverflowError, RuntimeError, ValueError)


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def put(self, name: str, content: bytes) -> None:
        self._archive.writestr(zipfile.ZipInfo(name), content)

    def put_file(self, name: str, file: IO[bytes]) -> None:
        with self._archive.open(zipfile.ZipInfo(name), "w") as member:
            shutil.copyfileobj(file, member, _PIECE_BYTES)

    def put_keystream(self, keystream: Keystream) -> None:
        self.put("gates", _pack(list(chain.from_iterable(keystream.gates))))
        self.put("outputs", _pack(keystream.outputs))


@contextmanager
def writing(path: Path, kind: str, setup: str, fields: Mapping[str, str | int]) -> Iterator[Writer]:
    about = {"format": FORMAT, "version": VERSION, "kind": kind, "setup": setup, **fields}
    with zipfile.ZipFile(path, "w") as archive:
        writer = Writer(archive)
        writer.put("about.json", json.dumps(about).encode())
        yield writer


def write_message(path: Path, setup: str, message: Message) -> None:
    with writing(path, "data", setup, {"nonce": f"{message.nonce:x}", "bits": len(message.bits)}) as file:
        file.put("ciphertext", bytes_of(message.bits))


class Reader:
    def __init__(self, path: str | Path, kind: str) -> None:
        if path == "-":
            raise BadInput("this input must be a file, not -, since it is not read in order")
        self.path = path
        try:
            self._archive = zipfile.ZipFile(path)
            about = json.loads(self.get("about.json"))
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from None
        except (BadInput, *_ZIP_ERRORS):
            about = None
        if not isinstance(about, dict) or about.get("format") != FORMAT:
            raise BadInput(f"{path} is damaged or cut short, or it is not {_KINDS[kind]}")
        self._about = about
        if (version := self.number("version", 1 << 32)) != VERSION:
            raise BadInput(f"{path} has version {version} of its format, and needs a later keyproof")
        if (found := self.text("kind", "|".join(_KINDS))) != kind:
            raise BadInput(f"{path} holds {_KINDS[found]}; this needs {_KINDS[kind]}")
        self.setup = self.text("setup", "[0-9a-f]{32}")

    def damaged(self) -> BadInput:
        return BadInput(f"{self.path} is damaged")

    def check_belongs_with(self, other: "Reader") -> None:
        if self.setup != other.setup:
            raise BadInput(f"{self.path} and {other.path} come from different runs of `fhe setup`")

    def get(self, name: str) -> bytes:
        return b"".join(self.pieces(name))

    def pieces(self, name: str) -> Iterator[bytes]:
        """Damage is found at the end."""
        try:
            member = self._archive.getinfo(name)
            # So no member is longer than its file.
            if member.compress_type != zipfile.ZIP_STORED:
                raise self.damaged()
            with self._archive.open(member) as content:
                while piece := content.read(_PIECE_BYTES):
                    yield piece
        except _ZIP_ERRORS:
            raise self.damaged() from None

    def text(self, name: str, pattern: str) -> str:
        value = self._about.get(name)
        if not (isinstance(value, str) and re.fullmatch(pattern, value)):
            raise self.damaged()
        return value

    def number(self, name: str, most: int, least: int = 0) -> int:
        value = self._about.get(name)
        if not (isinstance(value, int) and least <= value <= most):
            raise self.damaged()
        return value

    def bit_count(self) -> int:
        return self.number("bits", MOST_PORT_BITS, 1)

    def message(self) -> Message:
        count, ciphertext = self.bit_count(), self.get("ciphertext")
        if len(ciphertext) != -(-count // 8):
            raise self.damaged()
        return Message(int(self.text("nonce", "[0-9a-f]+"), 16), bits_of(ciphertext)[:count])

    def keystream(self) -> Keystream:
        key_bits = self.number("key_bits", MOST_PORT_BITS, 1)
        counter_bits = self.number("counter_bits", MOST_PORT_BITS)
        try:
            gates = list(struct.iter_unpack("<III", self.get("gates")))
            outputs = [wire for (wire,) in struct.iter_unpack("<I", self.get("outputs"))]
        except struct.error:
            raise self.damaged() from None
        inputs = key_bits + counter_bits
        for wire, (kind, a, b) in enumerate(gates, inputs):
            if kind not in (XOR, AND, NOT) or max(a, b) >= wire:
                raise self.damaged()
        if not outputs or max(outputs) >= inputs + len(gates):
            raise self.damaged()
        return Keystream(key_bits, counter_bits, gates, outputs)


def _pack(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)
