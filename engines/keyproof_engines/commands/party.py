"""What `garbled` and `shared` have in common: taking part as one party, or starting them all."""

import argparse

from .. import identity, keys, parties
from ..ciphers import Cipher
from ..errors import BadInput
from ..identity import Address
from ..keys import MOST_PARTIES, Share
from ..mesh import listen
from ..parties import Engine, Inputs, Result
from ..values import Values
from . import options


def add_arguments(parser: argparse.ArgumentParser, fewest: int) -> None:
    parser.add_argument(
        "--key",
        metavar="FILE",
        action="append",
        default=[],
        help="this party's key or share, or - for standard input; with --local, the key or every share",
    )
    options.add_blocks(parser)
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--local", action="store_true", help="start every party here, on loopback")
    where.add_argument(
        "--parties", metavar="FILE", help="be one of these parties; a line is HOST:PORT CERTIFICATE_FILE"
    )
    parser.add_argument("--identity", metavar="FILE", help="with --parties: from `engines/run identity`")
    parser.add_argument(
        "--listen", metavar="HOST:PORT", help="with --parties: where to listen, if not at the listed address"
    )
    parser.add_argument(
        "--count",
        metavar="N",
        type=options.between(2, MOST_PARTIES),
        help=f"with --local: how many parties ({fewest}, or one for each share)",
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=options.between(1, 86400),
        default=60,
        help="the longest wait for a connection or a message (60)",
    )


def run(arguments: argparse.Namespace, cipher: Cipher, engine: Engine) -> None:
    options.check_one_reads_stdin(*arguments.key, arguments.blocks, arguments.circuit)
    blocks = options.blocks(arguments, cipher)
    parties.check_batch(engine, len(blocks))
    shares = [keys.read(path).share_for(cipher) for path in arguments.key]
    if arguments.local:
        result = _run_all(arguments, cipher, engine, shares, blocks)
    else:
        result = _run_one(arguments, engine, shares, blocks)
    costs = {
        "seconds": result.seconds,
        "cpu_seconds": result.cpu_seconds,
        "bytes": result.bytes,
        "rounds": result.rounds,
    }
    options.report(arguments, cipher, result.outputs, costs)


def _run_all(
    arguments: argparse.Namespace, cipher: Cipher, engine: Engine, shares: list[Share], blocks: list[Values]
) -> Result:
    """The first parties get the key or its shares, and the last gets the blocks."""
    if arguments.identity is not None or arguments.listen is not None:
        raise BadInput("--identity and --listen go with --parties")
    if not blocks:
        raise BadInput("give a block to encrypt")
    parties.check_shares([share.label for share in shares], engine.needs_key)
    count = arguments.count or max(engine.fewest_parties, len(shares))
    parties.check_count(engine, count)
    if count < len(shares):
        raise BadInput(f"{len(shares)} shares need as many parties")
    if len(shares) == 1 and count > 2:
        shares = keys.split(cipher, shares[0].values, count)
    held = [*shares, *[None] * (count - len(shares))]
    inputs = [Inputs(share, blocks if party == count else []) for party, share in enumerate(held, 1)]
    return parties.run_locally(engine, inputs, arguments.timeout)


def _run_one(
    arguments: argparse.Namespace, engine: Engine, shares: list[Share], blocks: list[Values]
) -> Result:
    if arguments.identity is None:
        raise BadInput("--parties needs --identity, to say which of them this is")
    if arguments.count is not None:
        raise BadInput("--count goes with --local")
    if len(shares) > 1:
        raise BadInput("a party has one key or one share")
    peers, me = identity.read_peers(arguments.parties), identity.read(arguments.identity)
    parties.check_count(engine, len(peers))
    listed = next((peer.address for peer in peers if peer.certificate == me.pin), None)
    if listed is None:
        raise BadInput(f"{arguments.parties} does not list the certificate of {arguments.identity}")
    inputs = Inputs(shares[0] if shares else None, blocks)
    with listen(Address.parse(arguments.listen) if arguments.listen else listed) as listener:
        return parties.run_one(engine, inputs, peers, me, listener, arguments.timeout)
