"""What every command shares: exit statuses, and messages that can't drive the terminal."""

import re
import sys

CLEAN, VIOLATIONS, ERROR = 0, 1, 2

_CONTROL = re.compile("[\0-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text on one line, with control characters spelled out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def notify(message: str) -> None:
    print("lscg:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
