"""engines/run identity"""

import argparse

from .. import identity
from ..errors import say
from ..files import output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--out", metavar="NAME", required=True, help="write NAME.identity and NAME.crt")


def run(arguments: argparse.Namespace) -> None:
    secret_path, public_path = f"{arguments.out}.identity", f"{arguments.out}.crt"
    with output(secret_path, private=True) as secret, output(public_path) as public:
        made = identity.generate()
        secret.write_text(made.private_key + made.certificate)
        public.write_text(made.certificate)
    say(f"Keep {secret_path} secret, and give {public_path} to the other parties.")
