"""Where every format puts its entries."""

from lscg.reading.source import Source
from lscg.words.entry import MAX_ENTRY_LENGTH, Entry
from lscg.words.lists._advice import as_meant_for
from lscg.words.lists._patterns import UnsupportedPattern, expand, is_pattern, is_wildcard


class Collector(Source):
    def __init__(self, name: str, *, allow_list: bool = False) -> None:
        option = "--allow-column" if allow_list else "--words-column (column= in Python)"
        super().__init__(name, "word list", option)
        self.allow_list = allow_list
        self.entries: list[Entry] = []

    def add(
        self,
        line: int,
        text: str,
        replacement: str | None = None,
        note: str | None = None,
        case_sensitive: bool = False,
    ) -> None:
        """Take an entry literally, unless it can only be meant as a regular expression."""
        self.check_length(line, text)
        spellings = [text]
        if is_pattern(text):
            spellings = self.spellings(line, text.strip(), case_sensitive)
        elif is_wildcard(text):
            sign = "*" if "*" in text else "?"
            self.report(line, f"the {sign} in {text!r} is taken literally, not as a wildcard")
        for spelling in spellings:
            self.add_literal(line, spelling, replacement, note, case_sensitive)

    def add_literal(
        self,
        line: int,
        text: str,
        replacement: str | None = None,
        note: str | None = None,
        case_sensitive: bool = False,
    ) -> None:
        # Files joined with `cat` keep their byte-order marks.
        text = " ".join(text.replace("\ufeff", "").split())
        if not text:
            return
        self.check_length(line, text)
        self.check_count(line, len(self.entries) + 1)
        replacement, note = as_meant_for(text, replacement and " ".join(replacement.split()), note)
        note = " ".join(note.split()) if note else None
        self.entries.append(Entry(text, replacement, note, case_sensitive))

    def spellings(self, line: int, pattern: str, case_sensitive: bool = False) -> list[str]:
        """Every text that a regular expression matches, or none and a report."""
        self.check_length(line, pattern)
        try:
            return expand(pattern, case_sensitive)
        except UnsupportedPattern as reason:
            self.report(line, f"skipped the pattern '{pattern}': {reason}")
            return []

    def skip_allowed(self, line: int, message: str) -> None:
        """Pass over the allowed words in a file that has banned ones too."""
        if self.allow_list:
            raise self.error(line, "an allow-list needs a file of its own, without other lists")
        self.report(line, message)

    def check_length(self, line: int, text: str) -> None:
        if len(text) > MAX_ENTRY_LENGTH and len(text.strip()) > MAX_ENTRY_LENGTH:
            raise self.error(
                line,
                f"an entry may have at most {MAX_ENTRY_LENGTH:,} characters, "
                f"and the one that starts {text[:30]!r} has {len(text):,}",
            )
