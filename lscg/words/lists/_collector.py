"""Where every format puts its entries, and the limits they all share."""

from lscg.errors import LscgError
from lscg.words.entry import MAX_ENTRIES, MAX_ENTRY_LENGTH, Entry
from lscg.words.lists._patterns import UnsupportedPattern, expand, is_pattern, is_wildcard

MAX_FILE_BYTES = 50_000_000
MAX_UNZIPPED_BYTES = 200_000_000
MAX_LINES = 5_000_000
MAX_VALUES = 10_000_000
MAX_DEPTH = 50


class ListWarning(UserWarning):
    """Part of a word list could not be honoured. The rest was loaded."""


class Collector:
    def __init__(self, name: str, *, allow_list: bool = False) -> None:
        self.name = name
        self.column_option = (
            "--allow-column" if allow_list else "--words-column (column= in Python)"
        )
        self._allow_list = allow_list
        self.entries: list[Entry] = []
        self.reports: list[str] = []
        self.sheet = ""
        """Named in messages while one of several sheets is being read."""

    def add(
        self, line: int, text: str, replacement: str | None = None, note: str | None = None
    ) -> None:
        """Take an entry literally, unless it can only be meant as a regular expression."""
        self.check_length(line, text)
        if is_pattern(text):
            for spelling in self.spellings(line, text.strip()):
                self.add_literal(line, spelling, replacement, note)
            return
        if is_wildcard(text):
            sign = "*" if "*" in text else "?"
            self.report(
                line,
                f"the {sign} in {text!r} is taken literally, not as a wildcard",
            )
        self.add_literal(line, text, replacement, note)

    def add_literal(
        self, line: int, text: str, replacement: str | None = None, note: str | None = None
    ) -> None:
        # Files joined with `cat` keep their byte-order marks.
        text = " ".join(text.replace("\ufeff", "").split())
        if not text:
            return
        self.check_length(line, text)
        self.check_count(line, len(self.entries) + 1)
        replacement = replacement and " ".join(replacement.split())
        self.entries.append(Entry(text, replacement, " ".join(note.split()) if note else None))

    def spellings(self, line: int, pattern: str) -> list[str]:
        """Every text that a regular expression matches, or none and a report."""
        self.check_length(line, pattern)
        try:
            return expand(pattern)
        except UnsupportedPattern as reason:
            self.report(line, f"skipped the pattern '{pattern}': {reason}")
            return []

    def report(self, line: int, message: str) -> None:
        self.check_count(line, len(self.reports) + 1)
        self.reports.append(self._located(line, message))

    def skip_allowed(self, line: int, message: str) -> None:
        """Pass over the allowed words in a file that has banned ones too."""
        if self._allow_list:
            raise self.error(line, "an allow-list needs a file of its own, without other lists")
        self.report(line, message)

    def error(self, line: int, message: str) -> LscgError:
        return LscgError(self._located(line, message))

    def check_count(self, line: int, count: int) -> None:
        if count > MAX_ENTRIES:
            raise self.error(line, f"a list may have at most {MAX_ENTRIES:,} entries")

    def check_length(self, line: int, text: str) -> None:
        if len(text) > MAX_ENTRY_LENGTH and len(text.strip()) > MAX_ENTRY_LENGTH:
            raise self.error(
                line,
                f"an entry may have at most {MAX_ENTRY_LENGTH:,} characters, "
                f"and the one that starts {text[:30]!r} has {len(text):,}",
            )

    def _located(self, line: int, message: str) -> str:
        sheet = f"sheet {self.sheet!r}: " if self.sheet else ""
        # Messages quote the list, whose control characters must not reach a terminal.
        printable = "".join(c if c.isprintable() else repr(c)[1:-1] for c in message)
        return f"{self.name}:{line}: {sheet}{printable}"
