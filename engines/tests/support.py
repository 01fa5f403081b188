"""Runs engines/run as a user does, in a scratch folder, and sees that it leaves no process behind."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from contextlib import ExitStack, suppress
from pathlib import Path

ENGINES = Path(__file__).resolve().parent.parent
PATIENCE = 200
"""Seconds after which a command is taken to hang."""

# Key AND block, and key XOR block, on two bits each.
AND_XOR = "4 8\n2 2 2\n2 2 2\n\n2 1 0 2 4 AND\n2 1 1 3 5 AND\n2 1 0 2 6 XOR\n2 1 1 3 7 XOR\n"


def vectors(name):
    return json.loads((ENGINES.parent / "vectors" / f"{name}.json").read_text())["vectors"]


def processes_of(command):
    """The live processes in the session that `Case.start` made for a command."""
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, _, session = stat.read_text().rpartition(")")[2].split()[:4]
            if int(session) == command.pid and state != "Z":
                found.append(int(stat.parent.name))
    return found


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def start(self, line, fault=None):
        """`fault` is the first arguments of faulty_party.py, which then stands for engines/run."""
        program = [ENGINES / "run"]
        if fault is not None:
            program = [sys.executable, ENGINES / "tests/faulty_party.py", *fault.split()]
        pipe = subprocess.PIPE
        command = subprocess.Popen(
            [*program, *line.split()],
            cwd=self.folder,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            text=True,
            start_new_session=True,
        )
        self.addCleanup(self.kill, command)
        return command

    def kill(self, command):
        for pid in processes_of(command):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        with command:
            pass

    def finish(self, command, status=0, stdin=None):
        """What it printed: the output if all should go well, and otherwise the error."""
        stdout, stderr = command.communicate(stdin, timeout=PATIENCE)
        self.assertEqual(command.returncode, status, stderr)
        self.assertNotIn("Traceback", stderr)
        self.assertEqual(processes_of(command), [])
        if status:
            self.assertEqual(stdout, "")
        return stderr if status else stdout

    def call(self, line, stdin=None):
        return self.finish(self.start(line), stdin=stdin).split()

    def call_json(self, line):
        return json.loads(self.finish(self.start(f"{line} --json")))

    def refuses(self, line, reason):
        error = self.finish(self.start(line), status=2)
        self.assertIn(reason, error)
        return error

    def list_parties(self, count):
        """Writes `parties`, with free ports on loopback, and gives each party's arguments."""
        with ExitStack() as stack:
            sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
            self.ports = [each.getsockname()[1] for each in sockets]
        for party in range(count):
            if not (self.folder / f"p{party}.crt").exists():
                self.call(f"identity -o p{party}")
        self.write("parties", "".join(f"127.0.0.1:{port} p{i}.crt\n" for i, port in enumerate(self.ports)))
        return [f"--parties parties --identity p{party}.identity" for party in range(count)]
