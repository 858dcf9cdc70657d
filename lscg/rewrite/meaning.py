"""Scoring how well a candidate keeps its source's meaning."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Protocol

from lscg.rewrite.facts import GRAMMAR_WORDS
from lscg.words.normalise import words_of


class Meaning(Protocol):
    good: float
    """A candidate with this score ends the search."""
    passable: float
    """A candidate below this score is never returned, nor suggested."""
    trusted: float
    """The default of `min_score`."""

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """From 0 to 1, for each source and candidate."""
        ...


class WordOverlap:
    """For installs without torch: it trusts the model's synonyms, and prefers the fewest edits."""

    good = trusted = 0.4
    passable = 0.005

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        return [_overlap(words_of(source), words_of(candidate)) for source, candidate in pairs]


def repeated_words(source: str, candidate: str) -> int:
    """How many more times the candidate uses content words that the source has too."""
    old = Counter(words_of(source))
    added = Counter(words_of(candidate)) - old
    return sum(n for word, n in added.items() if word in old and word not in GRAMMAR_WORDS)


def _overlap(old: list[str], new: list[str]) -> float:
    # Only a model could tell whether a word that was simply left out is missed.
    if set(new) <= set(old):
        return 0.0
    return (1 + SequenceMatcher(None, old, new, False).ratio()) / 2
