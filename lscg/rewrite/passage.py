"""A sentence without its layout, and the way to put the layout back on a rewrite of it."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import count, groupby

import regex

from lscg.rewrite.syntax import LINE_END, LINE_PREFIX, LITERAL, MARKUP

# An apostrophe ends a word, as markup may stand before it: "**Anna**'s".
_WORD = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*+|\S"
_PIECE = regex.compile(
    rf"(?P<space>(?:{LINE_END}{LINE_PREFIX}|\s)++)|(?P<literal>{LITERAL})"
    rf"|(?P<markup>{MARKUP})|{_WORD}"
)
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
    """Whether only markup parts it from the word before: "3*4", "one<br>two"."""


class Passage:
    def __init__(self, source: str) -> None:
        self._source = source
        self._tokens: list[_Token] = []
        self._tail = ""
        self._read()
        self.plain = "".join(
            " " * bool(token.space or token.glued) + token.shown for token in self._tokens
        ).strip()
        """On one line, with no markup, and a name such as X1 for each piece of code or address."""

    def dressed(self, plain: str) -> str | None:
        """The source with the edits that `plain` makes, or None if the layout can't survive."""
        if plain == self.plain:
            return self._source
        literals = {token.shown: token.text for token in self._tokens if token.shown != token.text}
        new = [
            _Token(literals.get(word, word), word, " " * bool(space))
            for space, word in _PLAIN_PIECE.findall(plain.strip())
        ]
        if not new or any(sum(token.shown == name for token in new) != 1 for name in literals):
            return None
        new[0].space = self._tokens[0].space
        places = self._places(new)
        kept = _without_emptied_emphasis(self._tokens, places)
        for index, (old, (first, last)) in enumerate(zip(kept, places, strict=True)):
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

    def _read(self) -> None:
        names = (name for number in count(1) if (name := f"X{number}") not in self._source)
        pending = _Token("", "")
        for piece in _PIECE.finditer(self._source):
            text = piece[0]
            if piece["space"]:
                # Markup with space on both sides belongs to neither neighbour.
                pending = _Token("", "", pending.space + pending.opens + text)
            elif not piece["markup"]:
                shown = next(names) if piece["literal"] else text
                glued = not pending.space and self._runs_on(shown)
                self._tokens.append(replace(pending, text=text, shown=shown, glued=glued))
                pending = _Token("", "")
            elif self._tokens and not (pending.space or pending.opens) and self._closes(piece):
                self._tokens[-1].closes += text
            else:
                pending.opens += text
        self._tail = pending.space + pending.opens

    def _runs_on(self, shown: str) -> bool:
        """Whether it would read as one word with the token before it."""
        return bool(self._tokens) and len(_PLAIN_PIECE.findall(self._tokens[-1].shown + shown)) < 2

    def _closes(self, markup: regex.Match[str]) -> bool:
        return not self._source[markup.end() : markup.end() + 1].isalnum()

    def _places(self, new: list[_Token]) -> list[tuple[int, int]]:
        """For each old token, the first and last new token in its place. None: last < first."""
        before, after = ([_key(token) for token in tokens] for tokens in (self._tokens, new))
        places = []
        for _, i1, i2, j1, j2 in SequenceMatcher(None, before, after, False).get_opcodes():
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
    return any(char in "\r\n" or not char.isspace() for char in space)


def _layout(tokens: list[_Token]) -> tuple[list[tuple[int, str]], list[str]]:
    """The markup in order, and apart from it the line breaks, which may move past it."""
    markup = [
        side for token in tokens for side in enumerate((token.opens, token.closes)) if side[1]
    ]
    return markup, [token.space for token in tokens if _is_layout(token.space)]
