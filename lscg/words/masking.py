"""Blotting out matches, with the text's length and line breaks kept."""

import re
from collections.abc import Iterable

MASK = "\N{FULL BLOCK}"
_NOT_A_LINE_BREAK = re.compile(r"[^\r\n]+")


def masked(text: str, spans: Iterable[tuple[int, int]], mask: str) -> str:
    """The spans come in order of their start, and may overlap."""
    parts, done = [], 0
    for start, end in spans:
        if end > done:
            start = max(start, done)
            blot = _NOT_A_LINE_BREAK.sub(lambda run: mask * len(run[0]), text[start:end])
            parts += [text[done:start], blot]
            done = end
    return "".join(parts) + text[done:]
