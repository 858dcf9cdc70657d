"""Finding a list's entries in one stretch of text."""

from bisect import bisect_left
from collections import deque
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from lscg.words.entry import Entry, Match
from lscg.words.pieces import Pieces
from lscg.words.spellings import MatchMode
from lscg.words.tokens import TOKEN, VisibleText, may_grow
from lscg.words.trie import Trie

if TYPE_CHECKING:
    from lscg.words.sieve import Sieve

# Shorter texts are done before numpy would be imported.
_BULK_LENGTH = 50_000


class Stretch(NamedTuple):
    text: str
    offset: int
    """Added to every position that is reported."""
    context: int
    """How many characters at the start were scanned before. No match starts in them."""
    final: bool
    eager: bool


class Matcher:
    def __init__(self, entries: tuple[Entry, ...], mode: MatchMode) -> None:
        self._trie = Trie(entries, mode)
        self._pieces = Pieces(entries, self._trie)

    @cached_property
    def _sieve(self) -> "Sieve":
        from lscg.words.sieve import Sieve

        return Sieve(self._trie.listed, self._trie.mode)

    def scan(self, stretch: Stretch) -> tuple[list[Match], int]:
        """Returns the matches, and where the first starts that more text could make or change."""
        original, offset = stretch.text, stretch.offset
        if original.isascii() or not (visible := VisibleText(original)).shifted:
            return self._scan_visible(stretch)
        matches, undecided = self._scan_visible(stretch._replace(text=visible.text, offset=0))
        for index, match in enumerate(matches):
            start = visible.original_position(match.start)
            end = visible.original_position(match.end - 1) + 1
            matches[index] = Match(offset + start, offset + end, original[start:end], *match[3:])
        return matches, offset + visible.original_position(undecided)

    def _scan_visible(self, stretch: Stretch) -> tuple[list[Match], int]:
        text, offset, context, final, eager = stretch
        if len(text) < _BULK_LENGTH:
            matches, phrases = self._pieces.locate(text, offset)
        else:
            from lscg.words import bulk

            matches, phrases = bulk.locate(self._pieces, self._sieve, text, offset)
        undecided = len(text)
        if not final:
            undecided = self._awaited_start(stretch)
            while matches and may_grow(text, matches[-1].end - offset):
                matches.pop()
        if context:
            del matches[: bisect_left(matches, offset + context, key=itemgetter(0))]

        single_tokens = len(matches)
        for start, first_end, nodes in phrases:
            if start >= context and (final or not may_grow(text, first_end)):
                found, waits = self._trie.walk(nodes, text, first_end, final=final, eager=eager)
                for end, number in found:
                    fields = self._pieces.fields[number]
                    matches.append(Match(offset + start, offset + end, text[start:end], *fields))
                if waits:
                    undecided = min(undecided, start)
        if len(matches) > single_tokens:
            # The sort is stable, so at each start the shorter matches stay first.
            matches.sort(key=itemgetter(0))
        return matches, offset + undecided

    def _awaited_start(self, stretch: Stretch) -> int:
        """Where the unfinished last token starts, if it may become a hit. Else the text's end."""
        text = stretch.text
        last_word = text[text.rfind(" ") + 1 :]
        piece = self._pieces.spaced_out(last_word).rpartition(" ")[2]
        for token in deque(TOKEN.finditer(piece), maxlen=2):
            start = len(text) - len(piece) + token.start()
            if start >= stretch.context and self._trie.awaits(
                self._trie.root, piece, token, eager=stretch.eager
            ):
                return start
        return len(text)
