"""`cluster`: proving a job's windows on many machines."""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from .. import identity, keyproof
from ..cluster import job as jobs
from ..errors import BadInput, say
from ..files import output
from ..identity import Identity, Peer
from . import options

if TYPE_CHECKING:
    from ..cluster.coordinator import Harvest

MOST_LOCAL_WORKERS = 64

_EXAMPLE = """\
Every worker is given the sealed file's key. Use only machines that you trust with the whole file.

  keyproof disclose papers.sealed papers --hide Doe --key my.key --plan -o job
  engines/run cluster prove job --file papers.sealed --local -o papers.proof

On several machines, each makes an identity with `engines/run identity`. All have the same list, with a line
HOST:PORT CERTIFICATE_FILE for the coordinator and then one for each worker:

  engines/run cluster work --parties list --identity bob.identity
  engines/run cluster prove job --file papers.sealed --parties list --identity alice.identity -o proof"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _EXAMPLE, argparse.RawDescriptionHelpFormatter
    choice = parser.add_subparsers(metavar="ROLE", required=True)
    prove, work = (
        choice.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        for name, summary in (
            ("prove", "Be the coordinator: send a job, with its key, to the workers, and join their parts"),
            ("work", "Be a worker, until the proof is done"),
        )
    )
    listing = "the coordinator and then the workers; a line is HOST:PORT CERTIFICATE_FILE"
    prove.set_defaults(role=_prove)
    prove.add_argument("job", metavar="JOB", help="what keyproof's --plan wrote, or -")
    prove.add_argument("-o", "--out", metavar="PROOF", required=True, help="where to write the proof")
    prove.add_argument("--force", action="store_true", help="replace an earlier proof")
    prove.add_argument("--json", action="store_true", help="report as JSON")
    check = prove.add_mutually_exclusive_group(required=True)
    check.add_argument(
        "--file", metavar="SEALED", help="verify the proof against this file, before writing it"
    )
    check.add_argument("--no-verify", action="store_true", help="leave that to a later `keyproof verify`")
    where = prove.add_mutually_exclusive_group(required=True)
    where.add_argument("--local", action="store_true", help="start the workers here, on loopback")
    where.add_argument("--parties", metavar="FILE", help=listing)
    prove.add_argument(
        "--workers",
        metavar="N",
        type=options.between(1, MOST_LOCAL_WORKERS),
        help="with --local: how many (2)",
    )
    work.set_defaults(role=_work)
    work.add_argument("--parties", metavar="FILE", required=True, help=listing)
    for role, threads in (
        (prove, "with --local: threads for each worker (1)"),
        (work, "threads (all cores)"),
    ):
        role.add_argument("--identity", metavar="FILE", help="with --parties: from `engines/run identity`")
        role.add_argument("--threads", metavar="N", type=options.between(1, 4096), help=threads)
        role.add_argument(
            "--timeout",
            metavar="SECONDS",
            type=options.between(1, 86400),
            default=120,
            help="the longest wait for a party to join, to answer, or to prove a few windows (120)",
        )


def run(arguments: argparse.Namespace) -> None:
    arguments.role(arguments)


def _parties(arguments: argparse.Namespace) -> tuple[list[Peer], Identity, int]:
    if arguments.identity is None:
        raise BadInput("--parties needs --identity, to say which of them this is")
    peers, me = identity.read_peers(arguments.parties), identity.read(arguments.identity)
    if len(peers) < 2:
        raise BadInput(f"{arguments.parties} must list the coordinator, and then one worker or more")
    for place, peer in enumerate(peers):
        if peer.certificate == me.pin:
            return peers, me, place
    raise BadInput(f"{arguments.parties} does not list the certificate of {arguments.identity}")


def _work(arguments: argparse.Namespace) -> None:
    from ..cluster import launch

    peers, me, place = _parties(arguments)
    if place == 0:
        raise BadInput(
            f"the first party in {arguments.parties} is the coordinator, which runs `cluster prove`"
        )
    keyproof.binary()
    launch.work(place, peers, me, arguments.threads, arguments.timeout)
    say("Every window is proved.")


def _cluster(arguments: argparse.Namespace, job: jobs.Job) -> Callable[[int, Path], "Harvest"]:
    from ..cluster import launch

    if arguments.local:
        if arguments.identity is not None:
            raise BadInput("--identity goes with --parties")
        return partial(launch.run_locally, job, arguments.workers or 2, arguments.threads or 1)
    if arguments.workers or arguments.threads:
        raise BadInput("--workers and --threads go with --local")
    peers, me, place = _parties(arguments)
    if place != 0:
        raise BadInput(f"the coordinator is the first party in {arguments.parties}, and this is a worker")
    return partial(launch.coordinate, job, peers, me)


def _prove(arguments: argparse.Namespace) -> None:
    options.check_one_reads_stdin(arguments.job, arguments.parties, arguments.identity)
    if arguments.force and os.path.isfile(arguments.out):
        with open(arguments.out, "rb") as file:
            if not jobs.PROOF_MAGIC.startswith(file.read(len(jobs.PROOF_MAGIC))):
                raise BadInput(f"--force replaces only a proof, and {arguments.out} is something else")
    with output(arguments.out, arguments.force) as path:
        start, proof = time.perf_counter(), path.absolute()
        job = jobs.read(arguments.job)
        sealed = None if arguments.file is None else Path(arguments.file).absolute()
        if sealed is not None:
            jobs.check_is_about(job, sealed)
        # The parts are as large as the proof, so they wait on its disk.
        with tempfile.TemporaryDirectory(dir=proof.parent) as folder:
            harvest = _cluster(arguments, job)(arguments.timeout, Path(folder))
            jobs.assemble(job, Path(folder), harvest.parts, proof)
        proved = time.perf_counter()
        if sealed is not None:
            jobs.verify(proof, sealed)
    report = {
        "output": arguments.out,
        "windows": job.windows,
        "proof_bytes": os.path.getsize(arguments.out),
        "verified": sealed is not None,
        "seconds": round(time.perf_counter() - start, 4),
        "proving_seconds": round(proved - start, 4),
        "lost_workers": harvest.lost_workers,
        "retried_windows": harvest.retried_windows,
    }
    if arguments.json:
        print(json.dumps(report))
        return
    verdict = "It verifies." if sealed else "Check it with `keyproof verify` before you send it."
    say(f"Wrote {arguments.out}, a proof of {report['proof_bytes']:,} bytes. {verdict}")
