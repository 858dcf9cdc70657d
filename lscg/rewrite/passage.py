"""A sentence without its layout, and the way to put the layout back on a rewrite of it."""

import html
from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import count, groupby

import regex

from lscg.documents.prose import Kind, Prose

# An apostrophe ends a word, as markup may stand before it: "**Anna**'s".
_WORD = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*+|\S"
_PIECE = regex.compile(rf"(?P<space>\s++)|{_WORD}")
_PLAIN_PIECE = regex.compile(rf"(\s*+)({_WORD})")


@dataclass
class _Token:
    text: str
    shown: str
    space: str = ""
    """What parts it from the token before: spaces, or a line end and the next line's prefix."""
    opens: str = ""
    closes: str = ""
    glued: bool = False
    """Whether only markup parts it from the word before: "one<br>two"."""
    border: int | None = None
    """Where in the prose a tag or a link's edge parts it from the token before."""


class Passage:
    def __init__(self, prose: Prose, start: int, end: int, escape: Callable[[str], str]) -> None:
        """`escape` writes a new word so that the document's format takes it for text."""
        self._source, self._escape = prose.written(start, end), escape
        self._tokens: list[_Token] = []
        self._literals: dict[str, str] = {}
        self._tail = ""
        self._read(prose, start, end)
        self.plain = ""
        """On one line, with no markup, and a name such as X1 for each piece of code or address."""
        self.borders: dict[int, int] = {}
        """From the start in `plain` of each token that follows a border, to that border."""
        for token in self._tokens:
            self.plain += " " * bool(self.plain and (token.space or token.glued))
            if self.plain and token.border is not None:
                self.borders[len(self.plain)] = token.border
            self.plain += token.shown

    def dressed(self, plain: str) -> str | None:
        """The source with the edits that `plain` makes, or None if the layout can't survive."""
        if plain == self.plain:
            return self._source
        new = [
            _Token(self._literals.get(word) or self._escape(word), word, " " * bool(space))
            for space, word in _PLAIN_PIECE.findall(plain.strip())
        ]
        shown = [token.shown for token in new]
        if not new or any(shown.count(name) != 1 for name in self._literals):
            return None
        new[0].space = self._tokens[0].space
        if (places := self._places(new)) is None:
            return None
        kept = _without_emptied_emphasis(self._tokens, places)
        for index, (old, (first, last)) in enumerate(zip(kept, places, strict=True)):
            if first == last and new[first].shown == old.shown:
                new[first].text = old.text
            if old.opens and first < len(new):
                new[first].opens += old.opens
            if old.closes and last >= 0:
                new[last].closes += old.closes
            if index and old.space not in ("", " "):
                _place_space(old.space, new, first)
            elif old.glued and 0 < first <= last and new[first].space == " ":
                new[first].space = ""
        if _layout(new) != _layout(kept):
            return None
        return "".join(t.space + t.opens + t.text + t.closes for t in new) + self._tail

    def _read(self, prose: Prose, start: int, end: int) -> None:
        names = (name for number in count(1) if (name := f"X{number}") not in self._source)
        pending = _Token("", "")
        for piece in _PIECE.finditer(prose.text, start, end):
            text, kind = prose.written(*piece.span()), prose.kind_at(piece.start())
            if kind is Kind.MARKUP:
                pending.border = piece.start()
            if piece["space"]:
                # Markup with space on both sides belongs to neither neighbour.
                pending = replace(pending, space=pending.space + pending.opens + text, opens="")
            elif kind not in (Kind.MARKUP, Kind.EMPHASIS):
                shown = piece[0]
                if kind is Kind.LITERAL:
                    self._literals[shown := next(names)] = text
                glued = not pending.space and self._runs_on(shown)
                self._tokens.append(replace(pending, text=text, shown=shown, glued=glued))
                pending = _Token("", "")
            elif (
                self._tokens
                and not (pending.space or pending.opens)
                and not prose.text[piece.end() : piece.end() + 1].isalnum()
            ):
                self._tokens[-1].closes += text
            else:
                pending.opens += text
        self._tail = pending.space + pending.opens

    def _runs_on(self, shown: str) -> bool:
        """Whether it would read as one word with the token before it."""
        return bool(self._tokens) and len(_PLAIN_PIECE.findall(self._tokens[-1].shown + shown)) < 2

    def _places(self, new: list[_Token]) -> list[tuple[int, int]] | None:
        """For each old token, the first and last new token in its place, or if none, last < first.

        None if there is no telling on which side of a border a new token belongs.
        """
        before, after = ([_key(token) for token in tokens] for tokens in (self._tokens, new))
        places = []
        for _, i1, i2, j1, j2 in SequenceMatcher(None, before, after, False).get_opcodes():
            if i2 - i1 != j2 - j1 and any(t.border is not None for t in self._tokens[i1 + 1 : i2]):
                return None
            for offset in range(i2 - i1):
                first = j1 + offset * (j2 - j1) // (i2 - i1)
                last = j2 - 1 - (i2 - i1 - offset - 1) * (j2 - j1) // (i2 - i1)
                places.append((first, last))
        return places


def _key(token: _Token) -> str:
    """An article that changes to suit the next word is still in its own place."""
    word = token.shown.lower()
    return "a" if word == "an" else word


def _without_emptied_emphasis(tokens: list[_Token], places: list[tuple[int, int]]) -> list[_Token]:
    kept = []
    for gone, pairs in groupby(zip(tokens, places, strict=True), lambda p: p[1][1] < p[1][0]):
        run = [token for token, _ in pairs]
        if gone and "".join(t.opens for t in run) == "".join(t.closes for t in run)[::-1]:
            run = [replace(token, opens="", closes="") for token in run]
        kept += run
    return kept


def _place_space(space: str, tokens: list[_Token], index: int) -> None:
    """Put a line break, or a run of spaces, at the free gap nearest to `index`."""
    reach = len(tokens) if _is_layout(space) else 0
    free = [at for at in range(1, len(tokens)) if tokens[at].space == " "]
    nearest = min(free, key=lambda at: abs(at - index), default=None)
    if nearest is not None and abs(nearest - index) <= reach:
        tokens[nearest].space = space


def _is_layout(space: str) -> bool:
    return any(char in "\r\n" or not char.isspace() for char in html.unescape(space))


def _layout(tokens: list[_Token]) -> tuple[list[tuple[int, str]], list[str]]:
    """The markup in order, and apart from it the line breaks, which may move past it."""
    markup = [
        side for token in tokens for side in enumerate((token.opens, token.closes)) if side[1]
    ]
    return markup, [token.space for token in tokens if _is_layout(token.space)]
