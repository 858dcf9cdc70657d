"""One rule of a pool."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

_HEADING_SEPARATOR = " > "


@dataclass(frozen=True)
class Rule:
    text: str
    id: str = ""
    """Its own, or in a pool that gives it none, its position counted from 1."""
    context: str = ""
    """The headings that it stands under, outermost first, such as "Temples > Clothing"."""


@dataclass(frozen=True)
class ScoredRule:
    rule: Rule
    score: float
    """Higher is more relevant. It orders one text's rules, and is no probability."""


def stated(rules: Sequence[Rule]) -> list[str]:
    """Each rule as models read it: under its headings, less those that every rule shares."""
    paths = [rule.context.split(_HEADING_SEPARATOR) if rule.context else [] for rule in rules]
    levels = zip(*paths, strict=False)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    # A title says nothing about any one rule, but the only heading may be the subject of them all.
    if len(set(map(tuple, paths))) == 1:
        shared = 0
    headings = [_HEADING_SEPARATOR.join(path[shared:]) for path in paths]
    return [
        encodable(f"{heading}: {rule.text}" if heading else rule.text)
        for heading, rule in zip(headings, rules, strict=True)
    ]


def encodable(text: str) -> str:
    """Tokenizers and servers refuse half a character."""
    return text.encode(errors="replace").decode()
