"""A job, as `keyproof ... --plan` writes it, and the keyproof commands that work on it."""

import json
import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import keyproof
from ..errors import BadInput, Failure
from ..files import read_bytes
from ..processes import die_with_parent

MOST_JOB_BYTES = 1 << 28
JOB_MAGIC, PART_MAGIC, PROOF_MAGIC = b"KEYPROOF-JOB\0\0", b"KEYPROOF-PART\0", b"KEYPROOF-PROOF"


@dataclass(frozen=True)
class Job:
    content: bytes = field(repr=False)
    """It holds the key, so it goes only through memory, pipes and TLS."""
    windows: int
    system: str
    identity: str | None


def _call(words: Sequence[str | Path], content: bytes = b"", folder: Path | None = None) -> bytes:
    done = subprocess.run(
        [keyproof.binary(), *words],
        input=content,
        capture_output=True,
        cwd=folder,
        preexec_fn=die_with_parent,
    )
    if done.returncode:
        raise keyproof.complaint(done.returncode, done.stderr)
    return done.stdout


def _inspect(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(_call(["inspect", "--json", path])))
    except Failure as failure:
        raise BadInput(str(failure)) from None


def _inspect_copy(content: bytes) -> dict[str, Any]:
    """keyproof reads a job twice to inspect it, which no pipe allows. This copy is only in memory."""
    if not hasattr(os, "memfd_create"):
        raise BadInput("on this system the job must be a file, not a pipe")
    with open(os.memfd_create("job"), "wb") as file:
        file.write(content)
        file.flush()
        return _inspect(Path(f"/proc/{os.getpid()}/fd/{file.fileno()}"))


def read(path: str) -> Job:
    content = read_bytes(path, MOST_JOB_BYTES)
    if not content.startswith(JOB_MAGIC):
        raise BadInput(f"{path} is not a job: `keyproof prove excerpt` or `disclose` writes one, with --plan")
    about = (
        _inspect(Path(path).absolute()) if path != "-" and os.path.isfile(path) else _inspect_copy(content)
    )
    return Job(content, about["windows"], about["system"], about.get("identity"))


def check_is_about(job: Job, sealed: Path) -> None:
    about = _inspect(sealed)
    if about["kind"] != "sealed" or job.identity not in (None, about["identity"]):
        raise BadInput(f"{sealed} is not the sealed file that this job is about")


def prove(content: bytes, windows: range) -> bytes:
    """A part. Each call draws fresh randomness."""
    return _call(["windows", "prove", "-", f"--window={windows.start}..{windows.stop}", "-o", "-"], content)


def assemble(job: Job, folder: Path, parts: Sequence[str], proof: Path) -> None:
    """A part's name says which worker made it, and keyproof names a part that it refuses."""
    try:
        _call(["windows", "assemble", "-", *parts, "--force", "-o", proof], job.content, folder)
    except Failure as failure:
        raise Failure(f"the workers' parts could not be joined: {failure}") from None


def verify(proof: Path, sealed: Path) -> None:
    try:
        _call(["verify", proof, "--file", sealed])
    except Failure as failure:
        raise Failure(f"the proof does not verify, so a worker is faulty or lying: {failure}") from None
