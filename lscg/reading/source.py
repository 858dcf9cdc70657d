"""The file being read: messages that name its lines, and the limits of every format."""

import warnings

from lscg.errors import LscgError
from lscg.words.entry import MAX_ENTRIES

MAX_FILE_BYTES = 50_000_000
MAX_UNZIPPED_BYTES = 200_000_000
MAX_LINES = 5_000_000
MAX_VALUES = 10_000_000
MAX_DEPTH = 50


class ListWarning(UserWarning):
    """Part of a word list or a rule file could not be honoured. The rest was loaded."""


class Source:
    def __init__(self, name: str, kind: str, column_option: str = "") -> None:
        self.name = name
        self.column_option = column_option
        """The flag that names its column."""
        self.kind = kind
        """What messages call the file, such as "word list"."""
        self.reports: list[str] = []
        self.sheet = ""
        """Named in messages while one of several sheets is being read."""

    def report(self, line: int, message: str) -> None:
        self.check_count(line, len(self.reports) + 1)
        self.reports.append(self._located(line, message))

    def error(self, line: int, message: str) -> LscgError:
        return LscgError(self._located(line, message))

    def check_count(self, line: int, count: int) -> None:
        if count > MAX_ENTRIES:
            raise self.error(line, f"a list may have at most {MAX_ENTRIES:,} entries")

    def finish(self, count: int, noun: str) -> None:
        """Issue the reports as warnings, or as part of the error if nothing was read."""
        if not count:
            reasons = "".join(f"\n{report}" for report in self.reports[:5])
            raise LscgError(f"{self.name} has no {noun}{reasons}")
        for report in self.reports:
            warnings.warn(ListWarning(report), stacklevel=3)

    def _located(self, line: int, message: str) -> str:
        sheet = f"sheet {self.sheet!r}: " if self.sheet else ""
        # Messages quote the list, whose control characters must not reach a terminal.
        printable = "".join(c if c.isprintable() else repr(c)[1:-1] for c in message)
        return f"{self.name}:{line}: {sheet}{printable}"
