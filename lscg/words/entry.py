"""One line of a word list, and one place where a text uses it."""

from dataclasses import dataclass
from typing import NamedTuple

MAX_ENTRIES = 1_000_000
MAX_ENTRY_LENGTH = 1_000


@dataclass(frozen=True, slots=True)
class Entry:
    text: str
    replacement: str | None = None
    """What to write instead, as the list gives it. An empty one means "leave it out"."""
    note: str | None = None
    case_sensitive: bool = False
    """Then "US" does not find "us"."""


class Match(NamedTuple):
    """`text` is `source[start:end]`, and `entry` is spelled as in the list."""

    start: int
    end: int
    text: str
    entry: str
    replacement: str | None = None
    note: str | None = None

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in self._asdict().items() if value is not None)
        return f"Match({', '.join(given)})"
