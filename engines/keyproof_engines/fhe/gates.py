"""Gate bootstrapping (CGGI, which OpenFHE calls GINX). Depth is free, and XOR costs as much as AND."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

import openfhe

from ..circuit import AND, NOT, XOR
from .program import ZERO
from .scheme import Ciphertext, Operations
from .stored import Reader, Writer


class Gates:
    def __init__(self) -> None:
        self._context = openfhe.BinFHEContext()
        self._context.GenerateBinFHEContext(openfhe.STD128, openfhe.GINX)

    def generate(self, depth: int, secret: Writer, server: Writer) -> None:
        self._key = self._context.KeyGen()
        self._context.BTKeyGen(self._key)
        with _serialized(self._key) as file:
            secret.put_file("secret-key", file)
        with _serialized(self._context.GetBTKey()) as file:
            server.put_file("evaluation-key", file)

    def load_secret(self, file: Reader) -> None:
        self._key = _deserialize(openfhe.DeserializeLWEPrivateKey, file.pieces("secret-key"))

    def load_server(self, file: Reader, key_bits: int) -> tuple[list[Ciphertext], Operations]:
        context = self._context
        context.BTKeyLoad(_deserialize(openfhe.DeserializeBinFHEBTKey, file.pieces("evaluation-key")))
        key = [self.from_bytes(file.get(f"key/{place}")) for place in range(key_bits)]
        return key, {
            XOR: partial(context.EvalBinGate, openfhe.XOR),
            AND: partial(context.EvalBinGate, openfhe.AND),
            NOT: lambda a, _: context.EvalNOT(a),
            ZERO: lambda *_: context.EvalConstant(False),
        }

    def encrypt(self, bit: int) -> Ciphertext:
        return self._context.Encrypt(self._key, bit)

    def decrypt(self, ciphertext: Ciphertext) -> int | None:
        # Plaintexts are taken modulo 4.
        value: int = self._context.Decrypt(self._key, ciphertext)
        return value if value in (0, 1) else None

    def to_bytes(self, ciphertext: Ciphertext) -> bytes:
        with _serialized(ciphertext) as file:
            return file.read()

    def from_bytes(self, content: bytes) -> Ciphertext:
        return _deserialize(openfhe.DeserializeLWECiphertext, [content])


# OpenFHE reads and writes these objects only by path. The file has no name, so a crash leaves no key behind.
@contextmanager
def _serialized(value: object) -> Iterator[IO[bytes]]:
    with tempfile.TemporaryFile() as file:
        if not openfhe.SerializeToFile(f"/proc/self/fd/{file.fileno()}", value, openfhe.BINARY):
            raise OSError("OpenFHE could not write a temporary file")
        yield file


def _deserialize(read: Callable[[str, Any], tuple[Any, bool]], pieces: Iterable[bytes]) -> Any:
    with tempfile.TemporaryFile() as file:
        file.writelines(pieces)
        file.flush()
        value, was_read = read(f"/proc/self/fd/{file.fileno()}", openfhe.BINARY)
    if not was_read:
        raise OSError("OpenFHE could not read a temporary file")
    return value
