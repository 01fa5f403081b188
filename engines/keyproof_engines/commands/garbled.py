"""engines/run garbled"""

import argparse

from .. import ciphers
from ..garbled import Garbled
from . import options, party


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_cipher(parser)
    party.add_arguments(parser, Garbled.fewest_parties)


def run(arguments: argparse.Namespace) -> None:
    circuit = ciphers.boolean(options.cipher(arguments))
    party.run(arguments, circuit, Garbled(circuit))
