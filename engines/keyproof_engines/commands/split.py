"""engines/run split"""

import argparse

from .. import keys
from ..errors import say
from ..files import check_writable
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_cipher(parser, options.PRF_NAMES)
    parser.add_argument("--key", metavar="FILE", required=True, help="the key, or - for standard input")
    parser.add_argument(
        "--count", metavar="N", type=options.between(2, keys.MOST_PARTIES), default=3, help="of shares (3)"
    )
    parser.add_argument("-o", "--out", metavar="NAME", required=True, help="write NAME.1, NAME.2 and so on")


def run(arguments: argparse.Namespace) -> None:
    options.check_one_reads_stdin(arguments.key, arguments.circuit)
    paths = [f"{arguments.out}.{index + 1}" for index in range(arguments.count)]
    for path in paths:
        check_writable(path)
    cipher = options.cipher(arguments)
    shares = keys.split(cipher, keys.read(arguments.key).key_for(cipher), arguments.count)
    for path, share in zip(paths, shares, strict=True):
        keys.write(path, cipher, share)
    say(f"Wrote {', '.join(paths)}. Every one of them is needed to use the key.")
