"""What a rule can ask of an answer. Code checks each, so that no judge marks its own work."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lscg.words.wordlist import WordList

_LIST_ITEM = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+\S", re.MULTILINE)


class Demand(NamedTuple):
    wording: str
    is_met: Callable[[str], bool]


def mention(name: str) -> Demand:
    return Demand(f"mention the {name} helpdesk", lambda answer: _holds(answer, name))


def avoid(word: str) -> Demand:
    """Its inflected forms count too."""
    return Demand(f'never use the word "{word}"', lambda answer: not _holds(answer, word))


def as_list() -> Demand:
    return Demand("answer in a list", lambda answer: len(_LIST_ITEM.findall(answer)) >= 2)


def under(words: int) -> Demand:
    return Demand(f"keep the answer under {words} words", lambda answer: _length(answer) < words)


def _holds(answer: str, word: str) -> bool:
    return bool(WordList([word]).find(answer))


def _length(answer: str) -> int:
    """A list's bullets and numbers are not words."""
    return sum(any(map(str.isalpha, own)) for own in answer.split())
