"""One run of prose, such as a paragraph or a cell, and how a format's reader collects them."""

import html
import re
from bisect import bisect_right
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from lscg.documents.literals import COLOUR, LITERAL

ENTITY = r"&\#?\w{1,32};"

_EMPHASIS_MARKS = "*_~"
# A model is shown its words in brackets, so a text's own are hidden from it.
# Those of an address's "?tag[]=" stay in it.
_BRACKETS = r"\[\^\w{1,40}\]|\[(?!\w{0,40}\]=)|\](?!=)"
_LINE_BREAK = r"(?:(?<![ \t])[ \t]++)?(?:\r\n?|\n)[ \t>]*+"
_NEXT_LINES_PREFIX = re.compile(r"[ \t>]*")


class Kind(Enum):
    TEXT = auto()
    ESCAPE = auto()
    """Text that the source spells in another way."""
    LITERAL = auto()
    """Stands in a sentence like a word, and never changes: code or an address."""
    EMPHASIS = auto()
    MARKUP = auto()
    """A tag, or the edge of a link. No word moves across it."""
    BREAK = auto()
    """A line end, with the next line's indentation and quote marks."""


# The matcher reads a phrase through the emphasis and the line end, and not through the others.
_SHOWN = {Kind.LITERAL: "\ufffc", Kind.EMPHASIS: "*", Kind.MARKUP: "\xa6", Kind.BREAK: "\n"}


class Piece(NamedTuple):
    kind: Kind
    start: int
    end: int
    text: str


class Prose:
    """`text` is what a reader sees, with one character for each piece of code or markup."""

    def __init__(self, source: str, pieces: list[Piece]) -> None:
        self._source, self.pieces = source, pieces
        self._starts = [0, *accumulate(len(piece.text) for piece in pieces)]
        self.text = "".join(piece.text for piece in pieces)

    def kind_at(self, position: int) -> Kind:
        return self.pieces[bisect_right(self._starts, position) - 1].kind

    def offset(self, position: int) -> int:
        """Where in the source a position of `text` is."""
        if position >= len(self.text):
            return self.pieces[-1].end
        number = bisect_right(self._starts, position) - 1
        piece = self.pieces[number]
        return piece.start + (position - self._starts[number] if piece.kind is Kind.TEXT else 0)

    def written(self, start: int, end: int) -> str:
        """A part of `text`, as the source has it."""
        return self._source[self.offset(start) : self.offset(end)]


class Reading(NamedTuple):
    runs: list[Prose]
    structure: list[object]
    """All that the parser saw, but for the words and their emphasis."""
    emphasis: list[str]

    def is_kept_by(self, changed: "Reading") -> bool:
        """Emphasis may go with a word that is left out, if none of its marks stays behind."""
        if changed.structure != self.structure:
            return False
        if changed.emphasis == self.emphasis:
            return True
        return len(changed.emphasis) < len(self.emphasis) and changed._marks() == self._marks()

    def _marks(self) -> int:
        texts = (piece.text for run in self.runs for piece in run.pieces if piece.kind is Kind.TEXT)
        return sum(text.count(mark) for text in texts for mark in _EMPHASIS_MARKS)


class Collector:
    """Takes a parser's ranges in order. What lies between two of one run is markup."""

    def __init__(self, source: str, escapes: str | None = None) -> None:
        """`escapes` is a pattern for entities, and for a character after a backslash."""
        self.reading = Reading([], [], [])
        self._source = source
        special = [f"(?P<line>{_LINE_BREAK})", f"(?P<markup>{COLOUR}|{_BRACKETS})", escapes]
        self._special = re.compile("|".join(filter(None, special)))
        self._pieces: list[Piece] = []
        self._done: int | None = None

    def add(self, kind: Kind, start: int, end: int) -> None:
        self.reach(start)
        start = self._done or 0
        if end > start:
            last = self._pieces[-1] if self._pieces else None
            # A parser may cut text anywhere, also inside an address.
            if kind is Kind.TEXT and last and last.kind is Kind.TEXT:
                start = self._pieces.pop().start
            self._pieces.append(Piece(kind, start, end, _SHOWN.get(kind, "")))
            self._done = end

    def reach(self, position: int) -> None:
        """Start a run here, or extend the open one to here with markup."""
        if self._done is None:
            self._done = position
        if position <= self._done:
            return
        if self._pieces and self._pieces[-1].kind is Kind.BREAK:
            prefix = _NEXT_LINES_PREFIX.match(self._source, self._done, position)
            self._done = prefix.end() if prefix else self._done
            self._pieces[-1] = self._pieces[-1]._replace(end=self._done)
        if gap := self._source[self._done : position]:
            # A parser leaves out the backslash of an escape, and the spaces at a line's end.
            kind = Kind.MARKUP if gap.strip(_EMPHASIS_MARKS) else Kind.EMPHASIS
            self.add(Kind.TEXT if gap == "\\" or gap.isspace() else kind, self._done, position)

    def close(self) -> None:
        pieces = [part for piece in self._pieces for part in self._parts(piece)]
        if any(piece.kind in (Kind.TEXT, Kind.ESCAPE) for piece in pieces):
            self.reading.runs.append(Prose(self._source, pieces))
        self._pieces, self._done = [], None

    def _parts(self, piece: Piece) -> list[Piece]:
        if piece.kind is not Kind.TEXT:
            return [piece]
        parts: list[Piece] = []
        done = piece.start
        for found in self._special.finditer(self._source, piece.start, piece.end):
            kind = {"line": Kind.BREAK, "markup": Kind.MARKUP}.get(found.lastgroup or "")
            text = _SHOWN[kind] if kind else html.unescape(found[0].removeprefix("\\"))
            # An address holds these too, and stays whole.
            if kind or text not in ("_", "&", found[0]) or not self._is_in_word(found):
                parts += self._plain(done, found.start())
                parts.append(Piece(kind or Kind.ESCAPE, *found.span(), text))
                done = found.end()
        return parts + self._plain(done, piece.end)

    def _is_in_word(self, found: re.Match[str]) -> bool:
        start, end = found.span()
        return self._source[start - 1 : start].isalnum() and self._source[end : end + 1].isalnum()

    def _plain(self, start: int, end: int) -> list[Piece]:
        text, parts, done = self._source[start:end], [], 0
        for found in LITERAL.finditer(text):
            parts.append(
                Piece(Kind.TEXT, start + done, start + found.start(), text[done : found.start()])
            )
            done = found.end()
            parts.append(
                Piece(Kind.LITERAL, start + found.start(), start + done, _SHOWN[Kind.LITERAL])
            )
        parts.append(Piece(Kind.TEXT, start + done, end, text[done:]))
        return [part for part in parts if part.text]


def in_ascii(source: str) -> str:
    """A stand-in for a parser that counts bytes: the same markup, and a byte for each character."""
    return re.sub(
        r"[^\x01-\x7f]|\r(?!\n)",
        lambda found: "\n" if found[0] == "\r" else "x" if found[0].isalnum() else ",",
        source,
    )
