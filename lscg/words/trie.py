"""A list's entries as a tree of tokens, and the walk through it along a text."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

import regex

from lscg.words.entry import Entry
from lscg.words.memo import Memo
from lscg.words.spellings import MAX_TOKEN_LENGTH, Beginnings, MatchMode, Spellings
from lscg.words.tokens import GAP, TOKEN, may_become_gap, may_grow, spell


@dataclass(slots=True, eq=False)
class Node:
    ends: tuple[int, ...] = ()
    """The entries that end here, by their position in the list."""
    adjacent: "Edges | None" = None
    spaced: "Edges | None" = None


@dataclass(slots=True, eq=False)
class Edges:
    nodes: dict[str, Node] = field(default_factory=dict)
    beginnings: Beginnings | None = None
    """Built when a stream first asks."""


class Trie:
    def __init__(self, entries: Sequence[Entry], mode: MatchMode) -> None:
        self.root = Edges()
        self.mode: MatchMode = mode
        self.listed: set[str] = set()
        self._second_tokens: set[str] = set()
        for number, entry in enumerate(entries):
            for path in _paths(entry.text):
                self._add(path, number)
        self._spellings = Memo(Spellings(self.listed, mode).of)

    def _add(self, path: Sequence[tuple[bool, str]], number: int) -> None:
        node = None
        for spaced, token in path:
            if node is None:
                edges = self.root
            elif spaced:
                edges = node.spaced = node.spaced or Edges()
            else:
                edges = node.adjacent = node.adjacent or Edges()
            node = edges.nodes.setdefault(token, Node())
            self.listed.add(token)
        if len(path) > 1:
            self._second_tokens.add(path[1][1])
        if node is not None:
            node.ends += (number,)

    def step(self, edges: Edges, token: str) -> list[Node]:
        return [edges.nodes[word] for word in self._spellings[token] if word in edges.nodes]

    def is_second(self, token: str) -> bool:
        """Whether the token can be the second of any phrase."""
        return not self._second_tokens.isdisjoint(self._spellings[token])

    def awaits(self, edges: Edges, text: str, token: "regex.Match[str]", *, eager: bool) -> bool:
        """Whether the token may still grow, and could then follow one of the edges.

        Ruling that out lists every form of every word, which only an eager reader pays for.
        """
        if not may_grow(text, token.end()) or len(token[0]) > MAX_TOKEN_LENGTH:
            return False
        if not eager:
            return True
        if edges.beginnings is None:
            edges.beginnings = Beginnings(edges.nodes, self.mode)
        # An apostrophe at the very end may close the token, or be the start of its "n't".
        return any(map(edges.beginnings.admit, {token[0], text[token.start() :]}))

    def walk(
        self, nodes: Sequence[Node], text: str, position: int, *, final: bool, eager: bool
    ) -> tuple[list[tuple[int, int]], bool]:
        """Follow the phrases whose first token ends at `position`.

        Returns each one's end and entry, and whether text yet to come could add another.
        """
        found: list[tuple[int, int]] = []
        undecided = False
        waiting = [(node, position) for node in nodes]
        while waiting:
            node, position = waiting.pop()
            onward = [(node.adjacent, position)] if node.adjacent else []
            if node.spaced:
                undecided = undecided or (not final and may_become_gap(text, position))
                if gap := GAP.match(text, position):
                    onward.append((node.spaced, gap.end()))
            for edges, start in onward:
                if not (token := TOKEN.match(text, start)):
                    continue
                end = token.end()
                if final or not may_grow(text, end):
                    for reached in self.step(edges, token[0]):
                        found += [(end, number) for number in reached.ends]
                        waiting.append((reached, end))
                else:
                    undecided |= self.awaits(edges, text, token, eager=eager)
        return sorted(set(found)), undecided


def _paths(entry: str) -> set[tuple[tuple[bool, str], ...]]:
    if entry.isascii() and entry.isalnum():
        return {((False, entry.lower()),)}
    # The compatibility form may split otherwise: one ellipsis becomes three full stops.
    return {tuple(spell(form)) for form in {entry, unicodedata.normalize("NFKC", entry)}}
