"""Finding a list's entries in one stretch of text.

The text is cut at ASCII separators and each piece is looked up in a cache, all in C. Python code
runs only for a new piece or for a hit, so the list's size does not matter.
"""

import string
import unicodedata
from collections import deque
from collections.abc import Sequence
from itertools import accumulate, compress, count
from typing import NamedTuple

from lscg.words.entry import Entry, Match
from lscg.words.memo import Memo
from lscg.words.spellings import MatchMode
from lscg.words.tokens import TOKEN, VisibleText, is_clitic, may_grow
from lscg.words.trie import Node, Trie

_Fields = tuple[str, str | None, str | None]


class Stretch(NamedTuple):
    text: str
    offset: int
    """Added to every position that is reported."""
    context: int
    """How many characters at the start were scanned before. No match starts in them."""
    final: bool
    eager: bool


class _Hit(NamedTuple):
    """A token that is an entry or begins one. It is placed back from the end of its piece."""

    back: int
    length: int
    entries: tuple[_Fields, ...]
    phrases: tuple[Node, ...]


class Matcher:
    def __init__(self, entries: Sequence[Entry], mode: MatchMode) -> None:
        self._fields = [(entry.text, entry.replacement, entry.note) for entry in entries]
        self._trie = Trie(entries, mode)
        self._hits = Memo(self._hits_in)
        first = {unicodedata.normalize("NFD", token[0])[0] for token in self._trie.root.nodes}
        kept = first.union(string.ascii_letters, string.digits, "'")
        self._separators_to_spaces = bytes(
            byte if byte > 127 else ord(chr(byte).lower() if chr(byte) in kept else " ")
            for byte in range(256)
        )

    def scan(self, stretch: Stretch) -> tuple[list[Match], int]:
        """Returns the matches, and where the first starts that more text could make or change."""
        original, offset = stretch.text, stretch.offset
        visible = VisibleText(original)
        if not visible.shifted:
            return self._scan_visible(stretch)
        matches, undecided = self._scan_visible(stretch._replace(text=visible.text, offset=0))
        for index, match in enumerate(matches):
            start = visible.original_position(match.start)
            end = visible.original_position(match.end - 1) + 1
            matches[index] = Match(offset + start, offset + end, original[start:end], *match[3:])
        return matches, offset + visible.original_position(undecided)

    def _scan_visible(self, stretch: Stretch) -> tuple[list[Match], int]:
        text, offset, context, final, eager = stretch
        encoded = text.encode(errors="surrogatepass").translate(self._separators_to_spaces)
        pieces = encoded.decode(errors="surrogatepass").split(" ")
        hits = list(map(self._hits.__getitem__, pieces))
        undecided = len(text)
        if not final:
            hits[-1], open_length = self._settle_last(pieces[-1], hits[-1], stretch)
            undecided -= open_length

        lengths_so_far = list(accumulate(map(len, pieces)))
        matches: list[Match] = []
        # Calling Match() itself would double the cost of a match.
        add, build = matches.append, tuple.__new__
        for index in compress(count(), hits):
            piece_end = lengths_so_far[index] + index
            for back, length, entries, phrases in hits[index]:
                start = piece_end - back
                if start < context:
                    continue
                end = start + length
                for fields in entries:
                    add(build(Match, (offset + start, offset + end, text[start:end]) + fields))  # noqa: RUF005
                if phrases:
                    found, waits = self._trie.walk(phrases, text, end, final=final, eager=eager)
                    for end, number in found:
                        span = offset + start, offset + end, text[start:end]
                        add(Match(*span, *self._fields[number]))
                    if waits:
                        undecided = min(undecided, start)
        return matches, offset + undecided

    def _hits_in(self, piece: str) -> tuple[_Hit, ...]:
        if piece.isascii() and piece.isalnum():
            nodes = self._trie.step(self._trie.root, piece)
            return (self._hit(len(piece), len(piece), nodes),) if nodes else ()
        return tuple(
            self._hit(len(piece) - token.start(), len(token[0]), nodes)
            for token in TOKEN.finditer(piece)
            if (nodes := self._trie.step(self._trie.root, token[0]))
            and not is_clitic(piece, token.start())
        )

    def _hit(self, back: int, length: int, nodes: list[Node]) -> _Hit:
        numbers = sorted({number for node in nodes for number in node.ends})
        entries = tuple(self._fields[number] for number in numbers)
        return _Hit(back, length, entries, tuple(n for n in nodes if n.adjacent or n.spaced))

    def _settle_last(
        self, piece: str, hits: tuple[_Hit, ...], stretch: Stretch
    ) -> tuple[tuple[_Hit, ...], int]:
        """The last piece's finished hits, and the length of its end that may become a hit."""
        finished = tuple(h for h in hits if not may_grow(piece, len(piece) - h.back + h.length))
        for token in deque(TOKEN.finditer(piece), maxlen=2):
            rest = piece[token.start() :]
            is_new = len(rest) <= len(stretch.text) - stretch.context
            if is_new and self._trie.awaits(self._trie.root, piece, token, eager=stretch.eager):
                return finished, len(rest)
        return finished, 0
