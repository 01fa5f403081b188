"""`fhe`: transciphering, as four steps or all at once."""

import argparse
import json
import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace

from .. import ciphers, keys
from ..circuit import Circuit
from ..errors import BadInput, say
from ..fhe import client, counter_mode, design, scheme, steps, stored
from ..fhe.server import size
from ..files import output, read_bytes
from ..values import from_bits, to_bits
from . import options

STEPS = {
    "setup": "Client, once: make the homomorphic keys, and encrypt the cipher's key under them",
    "encrypt": "Client: encrypt data in counter mode, with a new nonce",
    "transcipher": "Server: turn that into a homomorphic ciphertext for each bit of the data",
    "decrypt": "Client: decrypt those",
}
_EXAMPLE = """\
--local runs every step here, and prints each block's encryption. Apart, they are:
  engines/run fhe setup --cipher lowmc --key my.key --secret my.secret -o server.key
  engines/run fhe encrypt memo.txt --secret my.secret -o memo.ctr
  engines/run fhe transcipher memo.ctr --server-key server.key -o memo.fhe
  engines/run fhe decrypt memo.fhe --secret my.secret -o copy.txt
Each has its own --help."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    # argparse cannot take either a step or a block in the same place.
    if not STEPS.keys() & sys.argv[2:3]:
        parser.epilog, parser.formatter_class = _EXAMPLE, argparse.RawDescriptionHelpFormatter
        parser.set_defaults(step=_run_locally)
        _add_setup(parser)
        parser.add_argument("--local", action="store_true", required=True, help="be both client and server")
        parser.add_argument("--estimate", action="store_true", help="stop once the time is estimated")
        options.add_blocks(parser)
        return

    choice = parser.add_subparsers(required=True)
    setup, encrypt, transcipher, decrypt = (
        choice.add_parser(name, description=summary, allow_abbrev=False) for name, summary in STEPS.items()
    )
    _add_setup(setup)
    setup.add_argument("--secret", metavar="FILE", required=True, help="where to write the client's secret")
    setup.add_argument("-o", "--out", metavar="FILE", required=True, help="where to write the server's key")
    encrypt.add_argument(
        "input", metavar="DATA", help=f"a file or -, of up to {stored.MOST_DATA_BYTES:,} bytes"
    )
    transcipher.add_argument("input", metavar="FILE", help="what `encrypt` wrote")
    transcipher.add_argument("--server-key", metavar="FILE", required=True, help="what `setup -o` wrote")
    goal = transcipher.add_mutually_exclusive_group(required=True)
    goal.add_argument("-o", "--out", metavar="FILE", help="where to write the ciphertexts")
    goal.add_argument("--estimate", action="store_true", help="stop once the time is estimated")
    decrypt.add_argument("input", metavar="FILE", help="what `transcipher` wrote")
    for step, what in ((encrypt, "the encrypted data"), (decrypt, "the data, or -")):
        step.add_argument("--secret", metavar="FILE", required=True, help="what `setup --secret` wrote")
        step.add_argument("-o", "--out", metavar="FILE", required=True, help=f"where to write {what}")
    for step in (encrypt, transcipher, decrypt):
        step.add_argument("--force", action="store_true", help="replace the output if it exists")
    for step, work in (
        (setup, _set_up),
        (encrypt, _encrypt),
        (transcipher, _transcipher),
        (decrypt, _decrypt),
    ):
        step.add_argument("--json", action="store_true", help="report as JSON")
        step.set_defaults(step=work)


def _add_setup(parser: argparse.ArgumentParser) -> None:
    options.add_cipher(parser)
    parser.add_argument("--key", metavar="FILE", help="the cipher's key, from `keyproof keygen` or in hex")
    parser.add_argument(
        "--scheme",
        choices=scheme.NAMES,
        type=str.lower,
        help="BFV, the default for LowMC if it is shallow enough; or gate bootstrapping, for any circuit",
    )
    parser.add_argument(
        "--spare-depth",
        metavar="N",
        type=options.between(0, design.MOST_DEPTH),
        default=0,
        help="on BFV, leave room for N more products in a row on the result",
    )


def run(arguments: argparse.Namespace) -> None:
    arguments.step(arguments)


def _circuit(arguments: argparse.Namespace) -> Circuit:
    return ciphers.boolean(options.cipher(arguments, fewest_xors=not _is_lowmc(arguments)))


def _is_lowmc(arguments: argparse.Namespace) -> bool:
    return design.is_lowmc((arguments.cipher or "").strip().lower())


def _key(file: keys.KeyFile | None, circuit: Circuit) -> list[int]:
    if file is None:
        raise BadInput("give the cipher's key with --key FILE")
    return to_bits(circuit.key, file.key_for(circuit))


def _design(arguments: argparse.Namespace, circuit: Circuit) -> design.Design:
    def with_fewest_xors() -> Circuit:
        if not _is_lowmc(arguments):
            return circuit
        return ciphers.boolean(ciphers.load(ciphers.Choice(circuit.name), fewest_xors=True))

    return design.choose(circuit, with_fewest_xors, arguments.scheme, arguments.spare_depth)


def _run_locally(arguments: argparse.Namespace) -> None:
    options.check_one_reads_stdin(arguments.key, arguments.blocks, arguments.circuit)
    file = None if arguments.key is None else keys.read(arguments.key)
    circuit = _circuit(arguments)
    blocks = options.blocks(arguments, circuit)
    if not blocks:
        raise BadInput("give a block to encrypt")
    if circuit.key or file:
        key, chosen = _key(file, circuit), _design(arguments, circuit)
        counters = [_integer(to_bits(circuit.block, block)) for block in blocks]
    elif len(blocks) == 1:
        # With no key, the block is what the server gets in encrypted form.
        key, counters = to_bits(circuit.block, blocks[0]), [0]
        chosen = _design(arguments, replace(circuit, key=circuit.block, block=()))
    else:
        raise BadInput(f"{circuit.name} has no key, and takes one block at a time")
    streams, costs = steps.run_locally(chosen, key, counters, arguments.estimate)
    outputs = [from_bits(circuit.output[::-1], bits[::-1])[::-1] for bits in streams]
    options.report(arguments, circuit, outputs, costs)


def _integer(bits: Sequence[int]) -> int:
    return sum(bit << place for place, bit in enumerate(bits))


def _set_up(arguments: argparse.Namespace) -> None:
    if os.path.realpath(arguments.secret) == os.path.realpath(arguments.out):
        raise BadInput("--secret and -o must be two files")
    options.check_one_reads_stdin(arguments.key, arguments.circuit)
    file = None if arguments.key is None else keys.read(arguments.key)
    with output(arguments.out) as server, output(arguments.secret, private=True) as secret:
        circuit = _circuit(arguments)
        if not circuit.key:
            raise BadInput(f"counter mode needs a cipher with a key, and {circuit.name} has none")
        key, chosen = _key(file, circuit), _design(arguments, circuit)
        counter_mode.check_counter(chosen.keystream)
        warning = ciphers.full_name(circuit.name)[1] if arguments.cipher else ""
        steps.set_up(replace(chosen, warning=warning), key, secret, server)
    count = os.path.getsize(arguments.out)
    words = f"Wrote {arguments.secret}, to keep, and {arguments.out} ({size(count)}), for the server."
    _report(arguments, words, {"cipher": chosen.cipher, "scheme": chosen.scheme, "bytes": count})


def _encrypt(arguments: argparse.Namespace) -> None:
    _check_spares(arguments.out, arguments.input, arguments.secret)
    secret = stored.Reader(arguments.secret, "secret")
    data = read_bytes(arguments.input, stored.MOST_DATA_BYTES)
    if not data:
        raise BadInput(f"{arguments.input} is empty")
    with output(arguments.out, arguments.force) as path:
        client.encrypt(secret, data, path)
    _report(arguments, f"Wrote {arguments.out}, for the server.", {"bytes": os.path.getsize(arguments.out)})


def _transcipher(arguments: argparse.Namespace) -> None:
    if arguments.estimate:
        _report(arguments, "", steps.transcipher(arguments.server_key, [arguments.input], None))
        return
    _check_spares(arguments.out, arguments.input, arguments.server_key)
    with output(arguments.out, arguments.force) as path:
        costs = steps.transcipher(arguments.server_key, [arguments.input], [path])
    words = f"Wrote {arguments.out} in {costs['seconds']:.1f} seconds."
    _report(arguments, words, {**costs, "bytes": costs["result_bytes"]})


def _decrypt(arguments: argparse.Namespace) -> None:
    def data() -> bytes:
        return counter_mode.bytes_of(steps.decrypt(arguments.secret, [arguments.input])[0])

    if arguments.out == "-":
        if arguments.json or sys.stdout.isatty():
            raise BadInput("-o - needs a pipe or a file as standard output, and no --json")
        sys.stdout.buffer.write(data())
        return
    _check_spares(arguments.out, arguments.input, arguments.secret)
    with output(arguments.out, arguments.force, private=True) as path:
        count = path.write_bytes(data())
    _report(arguments, f"Wrote {arguments.out} ({size(count)}).", {"bytes": count})


def _check_spares(path: str, *inputs: str) -> None:
    """Not even --force replaces an input or a key."""
    if not os.path.isfile(path):
        return
    if any(os.path.exists(each) and os.path.samefile(path, each) for each in inputs):
        raise BadInput(f"{path} is an input too, so it cannot be the output")
    with open(path, "rb") as file:
        if re.search(rb"keyproof-(key|share)|PRIVATE KEY", file.read(100)):
            raise BadInput(f"{path} is a key, which is never replaced")
    try:
        stored.Reader(path, "secret")
    except BadInput:
        return
    raise BadInput(f"{path} is a client's secret, which is never replaced")


def _report(arguments: argparse.Namespace, words: str, fields: Mapping[str, object]) -> None:
    if arguments.json:
        print(json.dumps({"output": arguments.out, **fields}))
    elif words:
        say(words)
