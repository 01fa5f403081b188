"""engines/run keygen"""

import argparse

from .. import keys
from ..errors import say
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_cipher(parser, options.PRF_NAMES)
    parser.add_argument("--share", metavar="I/N", help="make share I of N; the other parties make theirs")
    parser.add_argument("-o", "--out", metavar="FILE", required=True, help="where to write it")


def run(arguments: argparse.Namespace) -> None:
    label = keys.Label() if arguments.share is None else keys.parse_label(arguments.share)
    cipher = options.cipher(arguments)
    keys.write(arguments.out, cipher, keys.Share(label, keys.generate(cipher)))
    what = "a key" if label.count == 1 else f"share {label.index} of {label.count}"
    say(f"Wrote {what} for {cipher.name} to {arguments.out}.")
