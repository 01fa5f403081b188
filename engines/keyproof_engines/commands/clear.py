"""engines/run clear"""

import argparse

from .. import keys
from ..errors import BadInput
from . import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_cipher(parser, options.PRF_NAMES)
    parser.add_argument("--key", metavar="FILE", help="the key, or - for standard input")
    options.add_blocks(parser)


def run(arguments: argparse.Namespace) -> None:
    options.check_one_reads_stdin(arguments.key, arguments.blocks, arguments.circuit)
    cipher = options.cipher(arguments)
    blocks = options.blocks(arguments, cipher)
    if not blocks:
        raise BadInput("give a block to encrypt")
    if cipher.key and arguments.key is None:
        raise BadInput(f"{cipher.name} needs --key")
    key = [] if arguments.key is None else keys.read(arguments.key).key_for(cipher)
    options.report(arguments, cipher, cipher.evaluate(key, blocks), {})
