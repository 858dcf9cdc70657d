"""Rules and texts as models read them."""

from collections.abc import Sequence
from itertools import takewhile

from lscg.rules.files import is_polarity
from lscg.rules.rule import Rule

_HEADING_SEPARATOR = " > "


def stated(rules: Sequence[Rule]) -> list[str]:
    """Each rule as models read it: under its headings, less those that every rule shares."""
    paths = [rule.context.split(_HEADING_SEPARATOR) if rule.context else [] for rule in rules]
    levels = zip(*paths, strict=False)
    shared = len(list(takewhile(lambda level: _is_title(set(level)), levels)))
    # A title says nothing about any one rule, but the only heading may be the subject of them all.
    if len(set(map(tuple, paths))) == 1:
        shared = 0
    headings = [_HEADING_SEPARATOR.join(path[shared:]) for path in paths]
    return [
        encodable(f"{heading}: {rule.text}" if heading else rule.text)
        for heading, rule in zip(headings, rules, strict=True)
    ]


def _is_title(headings: set[str]) -> bool:
    """Not "Forbidden", without which the rules would say their opposite."""
    return len(headings) == 1 and not any(map(is_polarity, headings))


def encodable(text: str) -> str:
    """Tokenizers and servers refuse half a character."""
    return text.encode(errors="replace").decode()
