"""A document in some format: the matches in its prose, and changes that keep its structure."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from lscg.documents.fields import Field
from lscg.documents.formats import TEXT, Format
from lscg.documents.prose import Prose, Reading
from lscg.documents.unhiding import all_matches
from lscg.errors import LscgError
from lscg.words.wordlist import Match, WordList

MAX_LENGTH = 10_000_000
# How much may be parsed again in search of the edits that do harm: so many characters, or times.
_SEARCH_LENGTH, _SEARCH_TIMES = 2_000_000, 24
_LINE = re.compile(r"[^\r\n]*+(?:\r\n|\n|\r)|[^\r\n]+")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Part:
    """A text with markup: the whole document, or one of its strings or cells."""

    def __init__(self, field: Field, format_: Format) -> None:
        self.field, self.text, self._format = field, field.text, format_

    @cached_property
    def reading(self) -> Reading:
        return self._format.read(self.text)

    @cached_property
    def offsets(self) -> Sequence[int]:
        return self.field.offsets()

    def matches(self, words: WordList) -> Iterator[tuple[Prose, list[Match]]]:
        """Each run of prose that has any."""
        # Plain text, as in a string or a cell, has no escape to hide a word: most needs no parsing.
        if self._format.read is TEXT.read and not all_matches(self.text, words, is_json=False):
            return
        for prose in self.reading.runs:
            if found := words.find(prose.text):
                yield prose, found

    def edited(self, edits: Sequence[Edit]) -> tuple[str, list[Edit]]:
        """The text with the edits that keep its structure, and those edits."""
        return _safely(
            self.text, edits, lambda new: self.reading.is_kept_by(self._format.read(new))
        )


class Document:
    def __init__(self, source: str, format_: Format, limit: int | None = MAX_LENGTH) -> None:
        if limit and len(source) > limit:
            raise too_long()
        self.source, self.format = source, format_
        whole = Field(0, len(source), source, lambda: range(len(source) + 1), str)
        fields, self._structure = format_.fields(source) if format_.fields else ([whole], [])
        self.parts = [Part(field, format_) for field in fields]

    def matches(self, words: WordList) -> list[Match]:
        """Those in its prose, with their offsets in the source."""
        return [
            match._replace(
                start=part.offsets[prose.offset(match.start)],
                end=part.offsets[prose.offset(match.end)],
            )
            for part in self.parts
            for prose, found in part.matches(words)
            for match in found
        ]

    def with_texts(self, texts: dict[Part, str]) -> tuple[str, list[Part]]:
        """The source with these parts' new texts, and the parts that could take theirs."""
        parts = {
            Edit(part.field.start, part.field.end, part.field.encode(text)): part
            for part, text in texts.items()
            if text != part.text
        }
        if not self.format.fields:
            return applied(self.source, list(parts)), list(parts.values())
        text, kept = self.edited(list(parts))
        return text, [parts[edit] for edit in kept]

    def edited(self, edits: Sequence[Edit]) -> tuple[str, list[Edit]]:
        """As `Part.edited`, for edits anywhere in the source."""
        if not (fields := self.format.fields):
            return self.parts[0].edited(edits)
        return _safely(self.source, edits, lambda new: fields(new).structure == self._structure)


def too_long() -> LscgError:
    return LscgError(f"a document may have at most {MAX_LENGTH:,} characters: split it")


def applied(text: str, edits: Sequence[Edit]) -> str:
    """The edits come in order, and don't overlap."""
    parts, done = [], 0
    for edit in edits:
        parts += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join(parts) + text[done:]


def _safely(
    text: str, edits: Sequence[Edit], is_whole: Callable[[str], bool]
) -> tuple[str, list[Edit]]:
    """Try the edits together, and if the structure differs, each half in turn."""
    kept: list[Edit] = []
    waiting = [list(edits)] if edits else []
    for _ in range(max(_SEARCH_TIMES, _SEARCH_LENGTH // (len(text) + 1))):
        if not waiting:
            break
        tried = waiting.pop()
        try:
            is_safe = is_whole(applied(text, kept + tried))
        except LscgError:
            is_safe = False
        if is_safe:
            kept += tried
        elif half := len(tried) // 2:
            waiting += [tried[half:], tried[:half]]
    return applied(text, kept), kept


def lines_of(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, a form feed ends none."""
    return _LINE.findall(text)


def line_finder(text: str) -> Callable[[int], int]:
    """From an offset to its line's number, from 0."""
    ends = [line.end() for line in _LINE.finditer(text)]
    return lambda offset: bisect_right(ends, offset)
