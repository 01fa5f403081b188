"""engines/run shared"""

import argparse

from ..shared.engine import Shared
from . import options, party


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_cipher(parser, options.PRF_NAMES)
    party.add_arguments(parser, Shared.fewest_parties)
    parser.add_argument(
        "--protocol",
        type=str.lower,
        choices=["basic", "cube"],
        help="for MiMC: basic (the default) sends fewer bytes, and cube takes fewer rounds",
    )


def run(arguments: argparse.Namespace) -> None:
    cipher = options.cipher(arguments)
    party.run(arguments, cipher, Shared(cipher, arguments.protocol))
