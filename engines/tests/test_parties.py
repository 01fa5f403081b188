"""Parties that start apart, and parties that go wrong."""

import os
import signal
import socket
from contextlib import suppress
from pathlib import Path

from .support import AND_XOR, PATIENCE, Case, processes_of, vectors, wait_until

MIMC = "shared --cipher mimc5-bn254"


class Parties(Case):
    def setUp(self):
        super().setUp()
        self.vector = vectors("mimc5-bn254")[-1]
        self.write("mimc.key", self.vector["key"])
        self.write("circuit", AND_XOR)
        self.write("key", "2")

    def lines(self, engine):
        """A command for each party. The first has the key, and the last has the block."""
        if engine == "garbled":
            first, second = (f"garbled --circuit circuit {each}" for each in self.list_parties(2))
            return [f"{first} --key key", f"{second} 3"]
        first, second, third = (f"{MIMC} {each}" for each in self.list_parties(3))
        return [f"{first} --key mimc.key", second, f"{third} {self.vector['plaintext']}"]


class Apart(Parties):
    def test_a_key_that_nobody_holds(self):
        options = "--cipher mimc3-p128"
        for i in (1, 2, 3):
            self.call(f"keygen {options} --share {i}/3 -o share.{i}")
        shares = [(self.folder / f"share.{i}").read_text().split()[-1] for i in (1, 2, 3)]
        self.write("sum", str(sum(map(int, shares)) % (2**128 - 173)))
        commands = [
            self.start(f"shared {options} {party} --key share.{i} {'7' if i == 2 else ''}")
            for i, party in enumerate(self.list_parties(3), 1)
        ]
        outputs = [self.finish(command).split() for command in commands]
        self.assertEqual(outputs, [[], self.call(f"clear {options} --key sum 7"), []])

    def test_strangers_are_turned_away_and_the_run_goes_on(self):
        first, second = self.lines("garbled")
        listening = self.start(first)

        def talk_nonsense():
            with (
                suppress(ConnectionRefusedError),
                socket.create_connection(("127.0.0.1", self.ports[0])) as s,
            ):
                s.sendall(b"this is not TLS\n" * 10)
                return True

        wait_until(talk_nonsense)
        self.call("identity -o stranger")
        self.write("theirs", (self.folder / "parties").read_text().replace("p1.crt", "stranger.crt"))
        stranger = second.replace("parties parties", "parties theirs").replace("p1.", "stranger.")
        self.assertIn("does it list our certificate?", self.finish(self.start(stranger), status=1))
        self.assertEqual(self.call(second), ["2,1"])
        self.assertEqual(self.finish(listening), "")

    def test_a_caller_refuses_an_impostor(self):
        first, second = self.lines("garbled")
        self.call("identity -o impostor")
        self.write("theirs", (self.folder / "parties").read_text().replace("p0.crt", "impostor.crt"))
        self.start(first.replace("parties parties", "parties theirs").replace("p0.", "impostor."))
        self.assertIn("did not show the certificate", self.finish(self.start(second), status=1))

    def test_circuits_must_be_the_same(self):
        first, second = self.lines("garbled")
        self.write("other", AND_XOR.replace("1 3 5 AND", "0 3 5 AND"))
        for command in [self.start(first), self.start(second.replace("circuit circuit", "circuit other"))]:
            self.assertIn("has another circuit or protocol", self.finish(command, status=2))

    def test_protocols_must_be_the_same(self):
        first, *rest = self.lines("shared")
        for command in list(map(self.start, [f"{first} --protocol cube", *rest])):
            self.assertIn("has another circuit or protocol", self.finish(command, status=2))

    def test_lists_must_be_in_the_same_order(self):
        *rest, last = self.lines("shared")
        first, second, third = (self.folder / "parties").read_text().splitlines(keepends=True)
        self.write("swapped", second + first + third)
        for command in list(map(self.start, [*rest, last.replace("parties parties", "parties swapped")])):
            self.assertIn("in another order", self.finish(command, status=2))

    def test_a_small_legendre_prime_draws_a_warning(self):
        self.write("small", "5")
        for name, is_weak in [("legendre-bit-1099511627689", True), ("legendre-bit", False)]:
            _, stderr = self.start(f"clear --cipher {name} --key small 1").communicate(timeout=PATIENCE)
            self.assertEqual("warning: with a prime" in stderr, is_weak, stderr)

    def test_two_parties_cannot_share(self):
        self.refuses(f"{MIMC} {self.list_parties(2)[0]} --key mimc.key", "needs 3 to 9 parties")

    def test_a_party_that_never_comes(self):
        error = self.finish(self.start(f"{self.lines('garbled')[0]} --timeout 1"), status=1)
        self.assertIn("no connection with party 2", error)


class Faults(Parties):
    def errors(self, engine, fault, options=""):
        """What the others say when the first party has that fault."""
        first, *rest = self.lines(engine)
        faulty = self.start(first, fault)
        commands = [self.start(f"{line} {options}") for line in rest]
        errors = [self.finish(command, status=1) for command in commands]
        if not fault.startswith("stall"):
            faulty.wait(PATIENCE)
            wait_until(lambda: not processes_of(faulty))
        for error in errors:
            self.assertNotIn(self.vector["key"], error)
        return "".join(errors)

    def test_a_party_dies(self):
        for engine in ("garbled", "shared"):
            self.assertRegex(self.errors(engine, "die 10"), r"party 1 \S+ hung up")

    def test_a_party_stalls(self):
        for engine in ("garbled", "shared"):
            errors = self.errors(engine, "stall 10", "--timeout 6")
            self.assertRegex(errors, r"party 1 \S+ sent no expected message within 6 s")

    def test_rubbish_in_place_of_a_message(self):
        for engine in ("garbled", "shared"):
            self.assertRegex(self.errors(engine, "unframed 10"), r"party 1 \S+ sent something that is not a")

    def test_rubbish_in_place_of_a_greeting(self):
        self.assertIn("party 1 sent something that is not a greeting", self.errors("garbled", "noise 1"))

    def test_shares_of_the_wrong_length(self):
        self.assertRegex(self.errors("shared", "short 10"), r"party 1 \S+ sent a message that does not fit")

    def test_a_point_off_the_curve(self):
        self.call("keygen --cipher naor-reingold -o curve.key")
        command = self.start("shared --cipher naor-reingold --key curve.key --local 1", "point 0")
        self.assertIn("a message that does not fit the protocol", self.finish(command, status=1))

    def test_a_garbler_that_flips_a_bit_gets_no_wrong_output_accepted(self):
        # Its last messages are the garbled tables, its input's labels, and what decodes the output.
        outcomes = set()
        for message in range(32, 37):
            line = "garbled --circuit circuit --key key --local 3"
            command = self.start(line, f"flip {message}")
            output, _ = command.communicate(timeout=PATIENCE)
            outcomes.add((command.returncode, output))
        self.assertEqual(outcomes - {(0, "2,1\n")}, {(1, "")})

    def test_rubbish_inside_polytunes_messages(self):
        self.assertIn("polytune stopped", self.errors("garbled", "noise 10"))


class Local(Parties):
    def stalled(self, options=""):
        line = f"garbled --circuit circuit --key key --local 3 {options}"
        command = self.start(line, "stall 10")
        wait_until((self.folder / "stalled").exists)
        return command

    def test_only_loopback_is_used_and_no_argument_holds_the_key(self):
        command = self.start(f"{MIMC} --key mimc.key --local 1", "stall 10")
        wait_until((self.folder / "stalled").exists)
        pids = processes_of(command)
        self.assertEqual(len(pids), 1 + 3)
        files = {os.readlink(fd) for pid in pids for fd in Path(f"/proc/{pid}/fd").iterdir()}
        tables = [Path("/proc/net", name) for name in ("tcp", "tcp6", "udp", "udp6")]
        rows = [row.split() for table in tables if table.exists() for row in table.read_text().splitlines()]
        hosts = {row[1].partition(":")[0] for row in rows if f"socket:[{row[9]}]" in files}
        self.assertEqual(hosts, {"0100007F"})
        for pid in pids:
            self.assertNotIn(self.vector["key"], Path(f"/proc/{pid}/cmdline").read_text())

    def test_a_party_dies(self):
        command = self.start(f"{MIMC} --key mimc.key --local 1", "die 10")
        self.assertRegex(self.finish(command, status=1), "party 1 died of signal 9|party 1 .* hung up")

    def test_a_stalled_party_is_ended(self):
        self.assertIn("sent no expected message", self.finish(self.stalled("--timeout 4"), status=1))

    def test_no_party_outlives_the_command(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            command = self.stalled()
            command.send_signal(number)
            self.assertNotIn("Traceback", command.communicate(timeout=PATIENCE)[1])
            wait_until(lambda command=command: not processes_of(command))
            (self.folder / "stalled").unlink()
