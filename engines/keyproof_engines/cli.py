"""The command line: chooses a command, and turns its failure into a message and an exit status."""

import argparse
import importlib
import resource
import signal
import sys
from typing import NoReturn

from .errors import BadInput, Failure, say

COMMANDS = {
    "garbled": "Encrypt with garbled circuits, on polytune",
    "shared": "Encrypt on secret shares, among three or more parties, on MPyC",
    "fhe": "Turn data in counter mode into homomorphic ciphertexts, on OpenFHE",
    "cluster": "Prove the windows of a long excerpt or disclosure on many machines, on Dask",
    "clear": "Encrypt in ordinary software, with the whole key",
    "keygen": "Make a key, or one party's share of a key that nobody ever holds",
    "split": "Split a key into shares",
    "identity": "Make a party's private key and certificate",
}
"""Each is a module in `commands`. Help needs no engine, so a module imports its engine only to run."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadInput(f"{message}\nFor more, try `{self.prog} --help`.")


def _parse(words: list[str]) -> tuple[str, argparse.Namespace]:
    parser = _Parser(
        prog="engines/run",
        description="Runs keyproof's circuits on other people's engines. See docs/engines.md.",
    )
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if words[:1] == [name]:
            importlib.import_module(f".commands.{name}", __package__).add_arguments(command)
    arguments, unknown = parser.parse_known_args(words)
    if unknown:
        # Only options are named, since a stray word might be a key.
        options = [word.partition("=")[0] for word in unknown if word.startswith("--")]
        fault = f"unknown option {options[0]}" if options else "too many arguments"
        raise BadInput(f"{fault}\nFor more, try `{parser.prog} {words[0]} --help`.")
    return words[0], arguments


def _stop(number: int, _frame: object) -> NoReturn:
    """Unwinds, so that children are killed and partial files are removed."""
    sys.exit(128 + number)


def main() -> int:
    # A core dump would hold keys.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        name, arguments = _parse(sys.argv[1:] or ["--help"])
        importlib.import_module(f".commands.{name}", __package__).run(arguments)
    except Failure as failure:
        say(f"error: {failure}")
        return failure.status
    except OSError as error:
        say(f"error: {error}")
        return Failure.status
    return 0
