"""One line of a word list."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Entry:
    text: str
    replacement: str | None = None
    """What to write instead, as the list gives it. An empty one means "leave it out"."""
    note: str | None = None
