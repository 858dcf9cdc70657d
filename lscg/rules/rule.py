"""One rule of a pool."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    text: str
    id: str = ""
    """Its own, or in a pool that gives it none, its position counted from 1."""
    context: str = ""
    """The headings that it stands under, outermost first, such as "Temples > Clothing"."""
    always: bool = False
    """It is on every shortlist, beside the `k` that are chosen."""


@dataclass(frozen=True)
class ScoredRule:
    rule: Rule
    score: float
    """Higher is more relevant. It orders one text's rules, and is no probability."""


def under_context(context: str, text: str) -> str:
    return f"{context}: {text}" if context else text
