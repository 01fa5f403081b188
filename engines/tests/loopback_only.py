"""Stands for engines/run. It lists each use of the network in `sockets`, and stops any beyond loopback."""

import sys
from pathlib import Path


def watch(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    with open("sockets", "a") as log:
        log.write(f"{event} {host}\n")
    if host != "127.0.0.1":
        raise PermissionError(f"{event} {host}")


if __name__ == "__main__":
    sys.addaudithook(watch)
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
    from keyproof_engines.cli import main

    sys.exit(main())
