"""Matches with their line and column, from a text of any length."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from lscg.cli._documents import at_most, parsing
from lscg.documents.formats import Format
from lscg.documents.unhiding import (
    cut_between_escapes,
    looks_like_json,
    restored,
    unhidden,
    without_filling,
)
from lscg.words.entry import Match
from lscg.words.wordlist import WordList, scanner_for

_EXCERPT_LENGTH = 40


class Finding(NamedTuple):
    match: Match
    line: int
    column: int
    before: str
    after: str


class Locator:
    """Moves forward through a text, counting lines. They end with LF, CRLF or CR."""

    def __init__(self, text: str = "", *, offset: int = 0, line: int = 1) -> None:
        self._text = text
        self._offset = self._position = self._line_start = offset
        self._line = line

    def extend(self, chunk: str, *, settled: int) -> None:
        """Add text, and forget what lies well before `settled`."""
        self._move_to(settled)
        dropped = max(0, self._position - _EXCERPT_LENGTH - self._offset)
        self._text = self._text[dropped:] + chunk
        self._offset += dropped

    def place(self, match: Match) -> Finding:
        self._move_to(match.start)
        start, end = match.start - self._offset, match.end - self._offset
        column = match.start - self._line_start
        before = self._text[start - min(column, _EXCERPT_LENGTH) : start]
        after = self._text[end : end + _EXCERPT_LENGTH].partition("\n")[0].partition("\r")[0]
        return Finding(match, self._line, column + 1, before, after)

    def _move_to(self, position: int) -> None:
        text, start, end = self._text, self._position - self._offset, position - self._offset
        last_break = max(text.rfind("\n", start, end), text.rfind("\r", start, end))
        if last_break >= 0:
            self._line += text.count("\n", start, end) + text.count("\r", start, end)
            # From one character earlier, in case the last move stopped inside a CRLF.
            self._line -= text.count("\r\n", max(start - 1, 0), end)
            self._line_start = self._offset + last_break + 1
        self._position = position


def findings_in_text(
    words: WordList, chunks: Iterable[str], *, is_json: bool = False
) -> Iterator[Finding]:
    """`is_json` says that it is, even if it does not open like JSON."""
    scanner, locator, is_first = scanner_for(words), Locator(), True
    for chunk in chain(cut_between_escapes(chunks), [None]):
        if is_first and chunk:
            is_json, is_first = is_json or looks_like_json(chunk), False
        text = unhidden(chunk or "", is_json=is_json)
        locator.extend(text, settled=scanner.settled)
        for match in scanner.feed(text, final=chunk is None):
            _, line, column, before, after = locator.place(match)
            excerpt = without_filling(before), without_filling(after)
            yield Finding(restored(match, after), line, column, *excerpt)


def findings_in_prose(
    words: WordList, chunks: Iterable[str], name: str, format_: Format
) -> Iterator[Finding]:
    # Imported late, so that a plain check loads no parser.
    from lscg.documents.document import MAX_LENGTH, Document

    source = "".join(at_most(MAX_LENGTH, chunks, name))
    with parsing(name):
        document = Document(source, format_)
    return map(Locator(source).place, document.matches(words))
