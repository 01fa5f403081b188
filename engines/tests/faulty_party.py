"""faulty_party.py FAULT N ARGUMENTS... is engines/run, but party 1 goes wrong at its Nth message."""

import os
import signal
import sys
from itertools import count
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from keyproof_engines import cli
from keyproof_engines.mesh import HEADER, Mesh

fault, when = sys.argv.pop(1), int(sys.argv.pop(1))
numbers = count(1)
honest_send = Mesh.send


def send(mesh, party, tag, payload):
    if mesh.me == 0 and fault == "point" and len(payload) == 64:
        payload = bytes(range(64))
    elif mesh.me == 0 and next(numbers) == when:
        match fault:
            case "die":
                os.kill(os.getpid(), signal.SIGKILL)
            case "stall":
                Path("stalled").touch()
                os.kill(os.getpid(), signal.SIGSTOP)
            case "short":
                payload = payload[:-1]
            case "noise":
                payload = bytes(byte ^ 0xA5 for byte in payload)
            case "flip":
                middle = len(payload) // 2
                payload = payload[:middle] + bytes([payload[middle] ^ 1]) + payload[middle + 1 :]
            case "unframed":
                mesh._links[party].writer.write(b"\xff" * HEADER.size)
    honest_send(mesh, party, tag, payload)


Mesh.send = send
sys.exit(cli.main())
