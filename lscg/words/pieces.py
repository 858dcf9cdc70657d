"""The first step of matching: cut the text at ASCII separators, and look each piece up once.

After that only hits cost anything, so the list's size does not matter.
"""

import string
import unicodedata
from itertools import accumulate, compress, count
from typing import NamedTuple

from lscg.words.entry import Entry, Match
from lscg.words.memo import Memo
from lscg.words.tokens import TOKEN, is_clitic
from lscg.words.trie import Node, Trie

Fields = tuple[str, str | None, str | None]
"""The end of a Match: its entry, replacement and note."""
PhraseStart = tuple[int, int, tuple[Node, ...]]
"""The start and end of a token that begins phrases, and where it leads."""


class Hit(NamedTuple):
    """A token that is an entry or begins one, placed within its piece."""

    start: int
    end: int
    text: str
    entries: tuple[Fields, ...]
    phrases: tuple[Node, ...]


class Pieces:
    def __init__(self, entries: tuple[Entry, ...], trie: Trie) -> None:
        self.trie = trie
        self.fields = [(entry.text, entry.replacement, entry.note) for entry in entries]
        self.hits = Memo(self._hits_in)
        first = {token[0] for token in trie.root.nodes}
        kept = {unicodedata.normalize("NFD", char)[0] for char in first}
        kept.update(string.ascii_letters, string.digits, "'")
        self.separators_to_spaces = bytes(
            byte if byte > 127 or chr(byte) in kept else ord(" ") for byte in range(256)
        )

    def locate(self, text: str, offset: int) -> tuple[list[Match], list[PhraseStart]]:
        """The matches of one token, moved by `offset`, and the tokens that begin phrases."""
        pieces = self.spaced_out(text).split(" ")
        hits = list(map(self.hits.__getitem__, pieces))
        matches: list[Match] = []
        phrases: list[PhraseStart] = []
        lengths_before = [0, *accumulate(map(len, pieces))] if any(hits) else []
        for index in compress(count(), hits):
            for start, end, token, entries, nodes in hits[index]:
                start += lengths_before[index] + index
                end += lengths_before[index] + index
                for fields in entries:
                    matches.append(Match(offset + start, offset + end, token, *fields))
                if nodes:
                    phrases.append((start, end, nodes))
        return matches, phrases

    def spaced_out(self, text: str) -> str:
        encoded = text.encode(errors="surrogatepass").translate(self.separators_to_spaces)
        return encoded.decode(errors="surrogatepass")

    def _hits_in(self, piece: str) -> tuple[Hit, ...]:
        trie = self.trie
        if piece.isascii() and piece.isalnum():
            nodes = trie.step(trie.root, piece.lower())
            return (self._hit(0, piece, nodes),) if nodes else ()
        return tuple(
            self._hit(token.start(), token[0], nodes)
            for token in TOKEN.finditer(piece)
            if (nodes := trie.step(trie.root, token[0])) and not is_clitic(piece, token.start())
        )

    def _hit(self, start: int, token: str, nodes: list[Node]) -> Hit:
        numbers = sorted({number for node in nodes for number in node.ends})
        entries = tuple(self.fields[number] for number in numbers)
        phrases = tuple(node for node in nodes if node.adjacent or node.spaced)
        return Hit(start, start + len(token), token, entries, phrases)
