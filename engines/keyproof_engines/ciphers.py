"""From a cipher's name, or a circuit's file, to the function that the engines compute."""

import os
from dataclasses import dataclass

from . import keyproof, prfs
from .circuit import Circuit, parse_export
from .errors import BadInput, say
from .files import scratch

Cipher = Circuit | prfs.Prf

OWN_CIRCUIT = "circuit"
"""What stands for a cipher's name in the files that belong to a user's circuit."""


@dataclass(frozen=True)
class Choice:
    """What the user named: a cipher or a file, with the file's conventions."""

    cipher: str | None
    circuit: str | None = None
    msb_first: bool = False
    key_input: int | None = None


def full_name(name: str) -> tuple[str, str]:
    """The name without keyproof's abbreviations, and any warning that it has about the cipher."""
    name = name.strip().lower()
    if prf := prfs.find(name):
        is_weak = isinstance(prf, prfs.Legendre) and prf.prime.bit_length() < 256
        return name, "warning: with a prime under 256 bits, the key may be found from outputs" * is_weak
    try:
        made = keyproof.call("keygen", f"--cipher={name}", "-o", "-")
    except BadInput:
        # It has no key, or is unknown, and the export will tell which.
        return name, ""
    warnings = [line for line in made.stderr.decode().splitlines() if line.startswith("warning")]
    return made.stdout.decode().splitlines()[1].removeprefix("cipher: "), "\n".join(warnings)


def load(choice: Choice, fewest_xors: bool = False) -> Cipher:
    options = ["--share-xors"] if fewest_xors else []
    if choice.circuit is not None:
        path = choice.circuit if choice.circuit == "-" else os.path.abspath(choice.circuit)
        options += [path, "--msb-first"] if choice.msb_first else [path]
        return _export(OWN_CIRCUIT, options, choice.key_input)
    if choice.msb_first or choice.key_input is not None:
        raise BadInput("--msb-first and --key-input go with --circuit")
    if choice.cipher in (None, OWN_CIRCUIT):
        raise BadInput("name a cipher with --cipher, or a Bristol file with --circuit")
    name, warning = full_name(str(choice.cipher))
    if warning:
        say(warning)
    return prfs.find(name) or _export(name, [*options, f"--cipher={name}"], None)


def boolean(cipher: Cipher) -> Circuit:
    if not isinstance(cipher, Circuit):
        raise BadInput(f"{cipher.name} has no Boolean circuit; `engines/run shared` computes it")
    return cipher


def _export(name: str, options: list[str], key_input: int | None) -> Circuit:
    with scratch() as folder:
        keyproof.call("export", "bristol", *options, "-o", folder / "circuit.txt")
        text = (folder / "circuit.txt").read_bytes()
    inputs = int(text.split(b"\n", 2)[1].split()[0])
    if key_input is None and inputs > 1:
        key_input = 0
    if key_input is not None and not (inputs > 1 and key_input < inputs):
        raise BadInput(f"--key-input counts from 0 and must leave an input for the block; there are {inputs}")
    circuit = parse_export(name, text, key_input)
    if not (circuit.block and circuit.output_wires):
        raise BadInput("the circuit needs an input for the block, and an output")
    return circuit
