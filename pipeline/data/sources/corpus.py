"""What every corpus is read into."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from lscg.words.normalise import fold


class Sentence(NamedTuple):
    split: str
    sentence: str
    concepts: tuple[str, ...]

    @classmethod
    def tidy(cls, split: str, sentence: str, concepts: Iterable[str]) -> "Sentence":
        """Copies of a corpus differ in concept order and outer spaces; tables must not."""
        return cls(split, sentence.strip(), tuple(sorted({fold(word) for word in concepts})))


class Definition(NamedTuple):
    word: str
    text: str
    rank: int
    """0 for the word's main definition, and higher for those of less use."""


@dataclass(frozen=True)
class Corpus:
    name: str
    sentences: list[Sentence]
    vocabulary: list[str]
