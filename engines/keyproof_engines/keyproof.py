"""The keyproof command, which makes every circuit and every proof."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from .errors import BadInput, Failure, say
from .processes import die_with_parent, how_it_ended

ENGINES = Path(__file__).resolve().parent.parent


@cache
def binary() -> str:
    if named := os.environ.get("KEYPROOF"):
        if found := shutil.which(named):
            return found
        raise BadInput(f"KEYPROOF is {named}, which is not a program")
    built = ENGINES.parent / "target/release/keyproof"
    if not built.exists():
        if installed := shutil.which("keyproof"):
            return installed
        say("Building keyproof, which takes some minutes. To use another copy, set KEYPROOF.")
        if subprocess.run([ENGINES / "install", "keyproof"], stdin=subprocess.DEVNULL).returncode:
            raise Failure("keyproof could not be built")
    return str(built)


def complaint(status: int | None, stderr: bytes) -> Failure:
    text = stderr.decode(errors="replace").strip().removeprefix("error: ")
    text = text.removesuffix("For more information, try '--help'.").strip()
    return (BadInput if status == 2 else Failure)(text or f"keyproof {how_it_ended(status)}")


def call(*arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run([binary(), *arguments], capture_output=True, preexec_fn=die_with_parent)
    if done.returncode:
        raise complaint(done.returncode, done.stderr)
    return done
