"""Matches with their line and column, from a text of any length."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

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


def findings_in_text(words: WordList, chunks: Iterable[str]) -> Iterator[Finding]:
    scanner, locator = scanner_for(words), Locator()
    for chunk in chain(chunks, [None]):
        locator.extend(chunk or "", settled=scanner.settled)
        yield from map(locator.place, scanner.feed(chunk or "", final=chunk is None))
