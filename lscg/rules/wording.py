"""Rules and texts as models read them."""

from collections.abc import Sequence
from itertools import takewhile

from lscg.reading.tables import names
from lscg.rules.files import is_polarity
from lscg.rules.rule import Rule, under_context

_HEADING_SEPARATOR = " > "
# "Must be on a lead" is one rule under "Dogs", and another under "Cats".
_WITHOUT_A_SUBJECT = names(
    """not only must may should shall can cannot is are it they these this allowed permitted
    forbidden prohibited required"""
)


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
        encodable(under_context(heading, rule.text))
        for heading, rule in zip(headings, rules, strict=True)
    ]


def _is_title(headings: set[str]) -> bool:
    """Not "Forbidden", without which the rules would say their opposite."""
    return len(headings) == 1 and not any(map(is_polarity, headings))


def encodable(text: str) -> str:
    """Tokenizers and servers refuse half a character."""
    return text.encode(errors="replace").decode()


def copy_key(rule: Rule) -> tuple[str, ...]:
    """The same for copies of a rule, under any headings that don't decide what it says."""
    headings, words = rule.context.split(_HEADING_SEPARATOR), rule.text.casefold().split()
    if len(words) > 2 and words[0] not in _WITHOUT_A_SUBJECT:
        headings = list(filter(is_polarity, headings))
    return tuple(" ".join(own.casefold().split()).rstrip(".!") for own in (*headings, rule.text))
