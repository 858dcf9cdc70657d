"""What counts as a word, and what may stand between the words of a phrase.

The patterns apply to text whose invisible characters are already gone.
"""

from bisect import bisect_right
from collections.abc import Iterator

import regex

from lscg.words.normalise import APOSTROPHES, HYPHENS, INVISIBLE, fold

# These scripts put no space between words, so each character is a token, as a symbol is.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_MARK = r"[\p{M}\uff9e\uff9f]"
_LETTER = rf"[[\p{{Alphabetic}}\p{{Nd}}]--[{_UNSPACED}\u30fc\uff70\u02bc{_MARK}]]"
_INSIDE = rf"[{_LETTER}{_MARK}]"
_APOSTROPHE = f"[{APOSTROPHES}]"

_SPACE = r"[\t\p{Zs}]"
_SPACES = rf"{_SPACE}{{0,1000}}+"
# A quoted paragraph repeats its ">" on every line.
_LINE_BREAK = rf"{_SPACES}(?:\r\n|[\r\n\x85\u2028]){_SPACES}(?:> ?){{0,9}}+"
_BLANK = rf"(?:{_LINE_BREAK}|{_SPACE}{{1,1000}}+)"
_EMPHASIS = r"[*_]{0,3}"
_JOINER = rf"(?<={_INSIDE})(?:{_EMPHASIS}[{HYPHENS}](?:{_LINE_BREAK})?{_EMPHASIS}|_)"
_TRADEMARK = rf"(?:(?<={_INSIDE})[\xae\u2120\u2122])?"
_BEFORE_WORD = rf"(?:{_JOINER}|{_TRADEMARK}{_EMPHASIS}{_BLANK}{_EMPHASIS})"

TOKEN = regex.compile(
    rf"(?V1){_LETTER}{_INSIDE}*+(?:(?<=[nN]){_APOSTROPHE}[tT]{_INSIDE}*+)*+|\S{_MARK}*+"
)
"""A word, which keeps its "n't", or else one symbol."""
GAP = regex.compile(rf"(?V1){_BEFORE_WORD}(?={_LETTER})|{_BLANK}")
"""Spaces, a line break, a hyphen or Markdown's emphasis. Not a blank line or punctuation."""

_ANY_GAP = regex.compile(rf"(?V1){_BEFORE_WORD}")
_CLITIC = regex.compile(
    rf"(?V1)(?<={_INSIDE}{_APOSTROPHE})(?:[sdmSDM]|[rvRV][eE]|[lL][lL])(?!{_INSIDE})"
)
_OPEN_END = regex.compile(rf"(?:(?<=[nN]){_APOSTROPHE})?\Z")
_MARKS = regex.compile(rf"({_MARK}){_MARK}*")
_CONTEXT_LENGTH = 4
_ASCII = bytes(range(128))


def spell(entry: str) -> Iterator[tuple[bool, str]]:
    """An entry's folded tokens, each with whether a gap comes before it."""
    text = " ".join(INVISIBLE.sub("", entry).split())
    position, spaced = 0, False
    while token := TOKEN.match(text, position):
        yield spaced, fold(token[0])
        gap = GAP.match(text, token.end())
        position, spaced = (gap or token).end(), gap is not None


def is_clitic(text: str, start: int) -> bool:
    """The "s" of "dog's" is no word of its own."""
    return _CLITIC.match(text, start) is not None


def may_grow(text: str, end: int) -> bool:
    """Whether more text could lengthen the token that ends here."""
    return _OPEN_END.match(text, end) is not None


def may_become_gap(text: str, start: int) -> bool:
    return _ANY_GAP.fullmatch(text, start, partial=True) is not None


def adds_no_token(text: str) -> bool:
    """Whether the text is only marks and invisible characters."""
    return not text.isascii() and not _MARKS.sub("", INVISIBLE.sub("", text))


def left_context(text: str) -> str:
    """As much of a text's end as decides how what follows it is split."""
    if not text[-_CONTEXT_LENGTH:].isascii():
        text = _MARKS.sub(r"\1", INVISIBLE.sub("", text))
    return text[-_CONTEXT_LENGTH:]


class VisibleText:
    """A text without its invisible characters, and the way back to positions in the original."""

    def __init__(self, original: str) -> None:
        self._cuts: list[int] = []
        self._removed = [0]
        # Searching only what is not ASCII is many times quicker, and mostly finds nothing.
        rare = original.encode(errors="ignore").translate(None, _ASCII).decode()
        for run in INVISIBLE.finditer(original) if INVISIBLE.search(rare) else ():
            self._cuts.append(run.start() - self._removed[-1])
            self._removed.append(self._removed[-1] + len(run[0]))
        self.shifted = bool(self._cuts)
        self.text = INVISIBLE.sub("", original) if self.shifted else original

    def original_position(self, position: int) -> int:
        return position + self._removed[bisect_right(self._cuts, position)]
