"""A list of banned words and phrases."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self, get_args

from lscg.errors import LscgError
from lscg.words.entry import MAX_ENTRIES, MAX_ENTRY_LENGTH, Entry, Match
from lscg.words.exemptions import Exemptions
from lscg.words.masking import MASK, masked
from lscg.words.matcher import Matcher
from lscg.words.normalise import fold
from lscg.words.scanner import Scanner
from lscg.words.spellings import MatchMode

__all__ = ["Match", "WordList"]

FilePath = str | os.PathLike[str]


class WordList:
    """Finds its entries in any text. Build it once; threads may share it.

    `match` is "inflection" ("swim" finds "swam"), "stem" (words that share a stem as well) or
    "exact". A match that lies inside an `allow` entry is not reported.
    """

    def __init__(
        self,
        entries: Iterable[str | Entry],
        *,
        allow: Iterable[str | Entry] = (),
        match: MatchMode = "inflection",
    ) -> None:
        if match not in get_args(MatchMode):
            raise LscgError(f"match must be one of {', '.join(get_args(MatchMode))}, not {match!r}")
        self._entries = _distinct(entries, "entries")
        if not self._entries:
            raise LscgError("the word list is empty")
        self._match: MatchMode = match
        self._banned = Matcher(self._entries, match)
        self._exemptions = Exemptions(self._entries)
        # Their notes would pass for those of the replacements.
        allowed = tuple(Entry(entry.text) for entry in _distinct(allow, "allow"))
        allowed += tuple(self._exemptions.longer_replacements())
        # By stem, allowing "university" would allow "universe" too.
        allow_mode: MatchMode = "exact" if match == "exact" else "inflection"
        self._allowed = Matcher(allowed, allow_mode) if allowed else None

    @classmethod
    def from_file(
        cls,
        path: FilePath,
        *,
        column: str | None = None,
        allow: FilePath | Iterable[str | Entry] = (),
        match: MatchMode = "inflection",
    ) -> Self:
        """Read a list in any format of docs/check.md. `allow` is a file too, or entries."""
        from lscg.words.lists import read_entries

        entries = read_entries(Path(path), column=column)
        if isinstance(allow, str | os.PathLike):
            allow = read_entries(Path(allow), allow_list=True)
        return cls(entries, allow=allow, match=match)

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self._entries

    @property
    def match(self) -> MatchMode:
        return self._match

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"<WordList of {len(self):,} entries, match={self._match!r}>"

    def find(self, text: str) -> list[Match]:
        """Every match, by start, then end, then the list's order. Matches may overlap."""
        return scanner_for(self).feed(text, final=True)

    def mask(self, text: str, *, mask: str = MASK) -> str:
        """The text with `mask` in place of each character of a match, except line breaks."""
        return masked(text, (match[:2] for match in self.find(text)), mask)


def scanner_for(words: WordList, *, eager: bool = False) -> Scanner:
    return Scanner(words._banned, words._allowed, words._exemptions, eager=eager)


def entries_in(words: WordList, text: str) -> set[str]:
    return {match.entry for match in words.find(text)}


def _distinct(items: Iterable[str | Entry], argument: str) -> tuple[Entry, ...]:
    """Drop blanks, and merge repeats into the first, which takes any advice that it lacks."""
    if isinstance(items, str | bytes | os.PathLike):
        raise TypeError(f"{argument} takes a list of words; WordList.from_file reads a file")
    distinct: dict[str, Entry] = {}
    for number, item in enumerate(items, 1):
        entry = item if isinstance(item, Entry) else Entry(item)
        _check(entry.text, number)
        if not (key := " ".join(fold(entry.text).split())):
            continue
        if entry.case_sensitive:
            key = " ".join(entry.text.split())
        first = distinct.get(key, entry)
        if first is not entry or entry.text != entry.text.strip():
            replacement = entry.replacement if first.replacement is None else first.replacement
            sensitive = first.case_sensitive and entry.case_sensitive
            entry = Entry(first.text.strip(), replacement, first.note or entry.note, sensitive)
        distinct[key] = entry
    return tuple(distinct.values())


def _check(text: object, number: int) -> None:
    if not isinstance(text, str):
        raise TypeError(f"entry {number} is {text!r}, not text")
    if len(text) > MAX_ENTRY_LENGTH:
        raise LscgError(f"entry {number} is over {MAX_ENTRY_LENGTH:,} characters long")
    if number > MAX_ENTRIES:
        raise LscgError(f"the word list has over {MAX_ENTRIES:,} entries")
