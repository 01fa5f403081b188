"""Reading files as people save them, and writing files that are whole or absent."""

import codecs
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import BadInput

MOST_TEXT_BYTES = 1 << 16


def read_bytes(path: str, most: int) -> bytes:
    try:
        if path == "-":
            data = sys.stdin.buffer.read(most + 1)
        else:
            with open(path, "rb") as file:
                data = file.read(most + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(data) > most:
        raise BadInput(f"{path} has more than {most:,} bytes, which is the limit")
    return data


def read_text(path: str, most: int = MOST_TEXT_BYTES) -> str:
    data = read_bytes(path, most)
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text") from None


def meaningful_lines(text: str) -> list[str]:
    """The lines that are not blank, without their comments."""
    lines = (re.split("#|//", line)[0].strip() for line in text.splitlines())
    return [line for line in lines if line]


def check_writable(path: str, force: bool = False) -> None:
    """To call before long work, so that none is lost for want of a place."""
    if path == "-":
        raise BadInput("this output must be a file, not -")
    if os.path.lexists(path) and not (force and os.path.isfile(path)):
        raise BadInput(f"{path} already exists; --force replaces an output, but never a key")
    if not os.access(Path(path).parent, os.W_OK):
        raise BadInput(f"cannot write {path}: its folder is missing or read-only")


@contextmanager
def output(path: str, force: bool = False, private: bool = False) -> Iterator[Path]:
    """A file to fill, which takes the name `path` only if all goes well."""
    check_writable(path, force)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=Path(path).parent) as folder:
        partial = Path(folder, "output")
        partial.touch(0o600 if private else 0o666)
        yield partial
        check_writable(path, force)
        partial.replace(path)


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder that only this user can read, and that is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="keyproof-engines-") as folder:
        yield Path(folder)
