"""Arguments that several commands take, and how a result is printed."""

import argparse
import json
from collections.abc import Callable, Mapping, Sequence

from .. import ciphers, prfs
from ..ciphers import Cipher
from ..errors import BadInput, say
from ..files import meaningful_lines, read_text
from ..values import MOST_BLOCKS, Values, format_values, parse_values

MOST_BLOCKS_FILE_BYTES = 1 << 22
PRF_NAMES = f", or {', '.join(prfs.NAMED)}; legendre-bit-P and legendre-field-P take a prime P in decimal"


def between(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 20 and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"must be a whole number from {least} to {most}")
        return int(text)

    return parse


def check_one_reads_stdin(*paths: str | None) -> None:
    if paths.count("-") > 1:
        raise BadInput("only one input can be -")


def add_cipher(parser: argparse.ArgumentParser, more_names: str = "") -> None:
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--cipher", metavar="C", help=f"a name from `keyproof ciphers`{more_names}")
    choice.add_argument("--circuit", metavar="FILE", help="a circuit of your own, in Bristol format")
    parser.add_argument(
        "--msb-first", action="store_true", help="the circuit's first wires are the high bits"
    )
    parser.add_argument(
        "--key-input", metavar="N", type=between(0, 9999), help="the circuit's input that is the key (0)"
    )


def cipher(arguments: argparse.Namespace, fewest_xors: bool = False) -> Cipher:
    choice = ciphers.Choice(arguments.cipher, arguments.circuit, arguments.msb_first, arguments.key_input)
    return ciphers.load(choice, fewest_xors)


def add_blocks(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "block", nargs="*", metavar="BLOCK", help="in hex, or a field element in decimal; several are a batch"
    )
    parser.add_argument("--blocks", metavar="FILE", help="read the blocks from a file or -, one on each line")
    parser.add_argument("--json", action="store_true", help="print the result and its costs as JSON")


def blocks(arguments: argparse.Namespace, cipher: Cipher) -> list[Values]:
    texts: list[str] = arguments.block
    if arguments.blocks is not None:
        if texts:
            raise BadInput("give blocks as arguments or with --blocks, but not both")
        texts = meaningful_lines(read_text(arguments.blocks, MOST_BLOCKS_FILE_BYTES))
        if not texts:
            raise BadInput(f"{arguments.blocks} holds no block")
    if len(texts) > MOST_BLOCKS:
        raise BadInput(f"there are {len(texts):,} blocks, and the limit is {MOST_BLOCKS:,}")
    return [parse_values(cipher.block, text, f"block {place}") for place, text in enumerate(texts, 1)]


def report(
    arguments: argparse.Namespace, cipher: Cipher, outputs: Sequence[Values], costs: Mapping[str, float]
) -> None:
    """A line for each output, with the costs on standard error; or all of it as JSON."""
    texts = [format_values(cipher.output, output) for output in outputs]
    figures = {name: round(value, 4) for name, value in costs.items()}
    if arguments.json:
        first = texts[0] if texts else None
        print(json.dumps({"cipher": cipher.name, "ciphertext": first, "ciphertexts": texts, **figures}))
        return
    for text in texts:
        print(text)
    if figures:
        say(", ".join(f"{name.replace('_', ' ')}: {value:,}" for name, value in figures.items()))
