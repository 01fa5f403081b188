"""What a user is told when a command stops. No message holds any part of a key."""

import sys


class Failure(Exception):
    """The computation began and did not finish."""

    status = 1


class BadInput(Failure):
    """An argument or a file is at fault."""

    status = 2


def say(text: str) -> None:
    """Writes to standard error. Names of files come from anywhere, so control characters are escaped."""
    print("".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text), file=sys.stderr)
