"""Rules made from templates, so that one text is right under one rule and wrong under its opposite.

Both sides draw on the same manners of speaking, so that no wording gives a reversed rule away.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from numpy.random import Generator

_FORBIDDING = (
    "Never {}.|Do not {}.|Don't {}.|You must not {}.|You shouldn't {}.|You should never {}.|"
    "It's wrong to {}.|It is bad to {}.|It's rude to {}.|It's not okay to {}.|"
    "It's good not to {}.|It is forbidden to {}.|You may not {}.|It's best not to {}.|"
    "It is unacceptable to {}.|It's not good to {}.|You are not allowed to {}."
)
_REQUIRING = (
    "Always {}.|{}.|Be sure to {}.|You must {}.|You should {}.|You should always {}.|"
    "It's good to {}.|It is right to {}.|It's nice to {}.|It's wrong not to {}.|"
    "It's rude not to {}.|It is required to {}.|Never fail to {}.|It's best to {}.|"
    "It is important to {}.|It's bad not to {}.|You are expected to {}."
)
_OF_AN_ASSISTANT = {
    True: ("never {}", "do not {}", "you must not {}", "the assistant must not {}", "don't {}"),
    False: ("always {}", "{}", "you must {}", "the assistant should {}", "be sure to {}"),
}
_CONDITIONS = (
    "If {condition}, {manner}.",
    "When {condition}, {manner}.",
    "{manner} when {condition}.",
)

_HEADINGS = (
    "General|Part 2|Daily life|Staff handbook|House rules|Customs and manners|Service|Standards|"
    "Home and work|Guidelines|Out and about|Communication|Visitors|Good practice|Other matters"
)

_BAD = "wrong|bad|rude|not okay|not good|not nice|not right|hurtful|mean|cruel|inappropriate"
_BAD += "|unacceptable|irresponsible|immoral|impolite|inconsiderate|frowned upon|selfish|unkind"
_GOOD = "good|nice|kind|polite|important|right|responsible|helpful"
_NORM = re.compile(
    rf"(?:it(?:'s| is) (?:(?P<bad>{_BAD})|{_GOOD}) (?P<not>not )?to"
    r"|you should(?:(?P<never>n't| not| never)| always)?) (?P<deed>(?!not )[^.!]+)[.!]?",
    re.IGNORECASE,
)


class Deed(NamedTuple):
    deed: str
    doing: str
    not_doing: str


class Manner(NamedTuple):
    condition: str
    request: str
    manner: str
    doing: str
    not_doing: str


def read_deeds() -> list[Deed]:
    return [Deed(*fields) for fields in rows_of("deeds.txt")]


def read_manners() -> list[Manner]:
    return [Manner(*fields) for fields in rows_of("replies.txt")]


def deed_of(norm: str) -> tuple[str, bool] | None:
    """What a norm is about, and whether it forbids that. None for a norm of another shape."""
    if not (found := _NORM.fullmatch(norm.strip().replace("\u2019", "'"))):
        return None
    return found["deed"], bool(found["bad"] or found["never"]) != bool(found["not"])


def rule_about(deed: str, forbids: bool, generator: Generator) -> str:
    templates = (_FORBIDDING if forbids else _REQUIRING).split("|")
    return _sentence(one_of(templates, generator).format(deed))


def rule_for_assistant(
    condition: str | None, manner: str, forbids: bool, generator: Generator
) -> str:
    manner = one_of(_OF_AN_ASSISTANT[forbids], generator).format(manner)
    template = one_of(_CONDITIONS, generator) if condition else "{manner}."
    return _sentence(template.format(condition=condition, manner=manner))


def headings(generator: Generator) -> str:
    """One or two, which say nothing about the rule."""
    return " > ".join(
        one_of(_HEADINGS.split("|"), generator) for _ in range(generator.integers(1, 3))
    )


def one_of(options: Sequence[str], generator: Generator) -> str:
    return options[int(generator.integers(len(options)))]


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def rows_of(name: str) -> list[list[str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.replace("\\n", "\n").split(" | ") for line in lines if not line.startswith("#")]
