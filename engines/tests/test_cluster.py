"""Proving on Dask, with workers that behave and workers that do not."""

import json
import os
import shlex
import signal
import subprocess
import sys
from unittest import mock

from keyproof_engines import keyproof

from .support import ENGINES, PATIENCE, Case, processes_of, wait_until

TEXT = "".join(f"Line {number} is about Doe.\n" for number in range(600))
PROVE = "cluster prove job --file sealed -o proof"


class Cluster(Case):
    def setUp(self):
        super().setUp()
        self.write("memo", TEXT)
        self.keyproof("keygen -o key")
        self.keyproof("seal memo --key key -o sealed")
        self.plan(f"prove excerpt sealed memo --range 0..{len(TEXT)} --system vole")

    def keyproof(self, line):
        command = [keyproof.binary(), *line.split(), "--json"]
        return json.loads(subprocess.run(command, cwd=self.folder, capture_output=True, check=True).stdout)

    def plan(self, line):
        self.keyproof(f"{line} --key key --plan -o job --force")

    def faulty(self, fault):
        """Commands that start within this have faulty_prover.py for their keyproof."""
        words = [sys.executable, ENGINES / "tests/faulty_prover.py", fault, self.folder, keyproof.binary()]
        path = self.folder / self.write(fault, f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n')
        path.chmod(0o700)
        return mock.patch.dict(os.environ, KEYPROOF=str(path))

    def check_proof(self):
        self.keyproof("verify proof --file sealed -o shown")
        self.assertEqual((self.folder / "shown").read_text(), TEXT)

    def fails(self, command, *reasons):
        error = self.finish(command, status=1)
        for reason in reasons:
            self.assertIn(reason, error)
        self.assertNotIn((self.folder / "key").read_text().split()[-1], error)
        self.assertEqual([*self.folder.glob("proof"), *self.folder.glob(".partial*")], [])

    def test_local_opens_one_port_for_each_party_and_stays_on_loopback(self):
        command = [sys.executable, ENGINES / "tests/loopback_only.py", *PROVE.split(), "--local"]
        command[command.index("job")] = "-"
        job = (self.folder / "job").read_bytes()
        subprocess.run(command, input=job, cwd=self.folder, check=True, timeout=PATIENCE, capture_output=True)
        self.check_proof()
        uses = (self.folder / "sockets").read_text().splitlines()
        self.assertEqual({use.split()[1] for use in uses}, {"127.0.0.1"})
        self.assertEqual(uses.count("socket.bind 127.0.0.1"), 3)

    def test_separate_parties_prove_a_disclosure(self):
        self.plan("disclose sealed memo --hide Doe --challenge 1234")
        leader, party = self.list_parties(2)
        worker = self.start(f"cluster work {party}")
        self.assertTrue(self.call_json(f"{PROVE} {leader}")["verified"])
        self.finish(worker)
        (member,) = self.keyproof("verify proof --file sealed --challenge 1234")["members"]
        self.assertEqual([part["text"] for part in member["parts"]], TEXT.split("Doe"))

    def test_a_killed_workers_windows_are_proved_again_with_fresh_randomness(self):
        with self.faulty("kill-once"):
            report = self.call_json(f"{PROVE} --local")
        self.assertEqual((report["lost_workers"], report["retried_windows"]), (1, 1))
        self.check_proof()
        (lost,) = self.folder.glob("kill-once *.part")
        (again,) = self.folder.glob(f"none {lost.name.split()[1]} *.part")
        proof = (self.folder / "proof").read_bytes()
        lost, again = lost.read_bytes(), again.read_bytes()
        self.assertIn(again[100:-32], proof)
        for at in range(100, len(lost) - 64, len(lost) // 20):
            self.assertNotIn(lost[at : at + 32], proof)

    def test_a_stalled_worker_is_dropped(self):
        with self.faulty("stop-once"):
            self.assertEqual(self.call_json(f"{PROVE} --local --timeout 8")["lost_workers"], 1)
        self.check_proof()

    def test_no_proof_comes_of_workers_that_die_or_lie(self):
        self.plan("prove excerpt sealed memo --range 0..20 --system vole")
        for fault, *reasons in (
            ("kill", "worker 1 has gone", "no worker is left"),
            ("rubbish", "worker 1 sent something that is not a part"),
            ("damage", "worker-1-windows-0..1", "damaged"),
            ("lie", "does not verify"),
        ):
            with self.subTest(fault), self.faulty(fault):
                self.fails(self.start(f"{PROVE} --local --workers 1"), *reasons)

    def test_a_stranger_is_given_no_job(self):
        leader, worker, stranger = self.list_parties(3)
        first, second, third = (self.folder / "parties").read_text().splitlines(keepends=True)
        self.write("parties", first + second)
        self.write("theirs", first + third)
        with self.faulty("none"):
            intruder = self.start(f"cluster work {stranger.replace(' parties', ' theirs')} --timeout 4")
        self.fails(self.start(f"{PROVE} {leader} --timeout 4"), "worker 1 did not join")
        self.fails(intruder, "could not join")
        self.assertEqual(list(self.folder.glob("*.part")), [])
        self.refuses(f"{PROVE} {worker}", "this is a worker")

    def test_a_worker_leaves_a_coordinator_that_dies_or_stalls(self):
        for number, reason in ((signal.SIGKILL, "has gone"), (signal.SIGSTOP, "did not answer")):
            leader, party = self.list_parties(2)
            coordinator = self.start(f"{PROVE} {leader}")
            wait_until(lambda: self.is_listening(self.ports[0]))
            with self.faulty("wait"):
                worker = self.start(f"cluster work {party} --timeout 4")
            wait_until(lambda: list(self.folder.glob("*.part")))
            os.killpg(coordinator.pid, number)
            self.assertIn(reason, self.finish(worker, status=1))
            coordinator.terminate()
            os.killpg(coordinator.pid, signal.SIGCONT)
            wait_until(lambda command=coordinator: not processes_of(command))
            for part in self.folder.glob("*.part"):
                part.unlink()

    def is_listening(self, port):
        with open("/proc/net/tcp") as table:
            return f"0100007F:{port:04X} 00000000:0000 0A" in table.read()

    def test_bad_input_is_refused_before_any_work(self):
        self.refuses("cluster prove sealed --no-verify --local -o proof", "is not a job")
        self.write("short", (self.folder / "job").read_bytes()[:-50])
        self.refuses("cluster prove short --no-verify --local -o proof", "job")
        self.keyproof("seal memo --key key -o other")
        self.refuses("cluster prove job --file other --local -o proof", "not the sealed file")
        self.refuses("cluster prove job --no-verify --local -o key --force", "replaces only a proof")
