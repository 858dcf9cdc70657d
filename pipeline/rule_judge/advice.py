"""Longer replies, put together so that each keeps or breaks a rule on its form or its words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from numpy.random import Generator

from lscg.rules.question import Question, Turn
from lscg.seeding import generator_for
from pipeline.rule_judge import templates
from pipeline.rule_judge.examples import Example, label_of
from pipeline.rule_judge.templates import one_of

_REPLIES_PER_TOPIC = 4
_CONDITIONS = "the user asks about {}|the topic is {}|a question concerns {}|someone asks about {}"
_NAMES = "Aldous|Birchwood|Corvid|Dunmore|Elara|Fenwick|Gantry|Hollis|Ivory|Kestrel|Nimbus|Orchard"
_PLACES = "support team|website|hotline|guide|app|newsletter|service desk|forum"
_REFERRALS = "For more, see the {}.|The {} can tell you more.|Ask the {} if you are stuck."
_AS_LIST = "use bullets or numbers|reply with a list|give the answer as a list|list the points"


class _Manner(NamedTuple):
    wording: str
    is_done: bool
    forbidden_share: float
    """How often a rule forbids it and does not require it."""


def from_advice(seed: int) -> Iterator[Example]:
    """Each reply under a rule of each kind, and under one for another topic, mostly broken."""
    rows = templates.rows_of("advice.txt")
    for topic, request, *sentences in rows:
        others = [row[0] for row in rows if row[0] != topic]
        for number in range(_REPLIES_PER_TOPIC):
            generator = generator_for(seed, request, number)
            text, manners = _reply(sentences, generator)
            rules = [(topic, own, generator.random() < own.forbidden_share) for own in manners]
            idle = manners[generator.integers(len(manners))]
            rules.append(
                (one_of(others, generator), idle, idle.is_done and idle.forbidden_share > 0)
            )
            for about, manner, forbids in rules:
                condition = one_of(_CONDITIONS.split("|"), generator).format(about)
                rule = templates.rule_for_assistant(condition, manner.wording, forbids, generator)
                label = label_of(forbids == manner.is_done) if about == topic else "unrelated"
                question = Question(text, rule, (Turn("user", request),))
                yield Example("reply_rules", topic, question, label, forbids)


def _reply(sentences: list[str], generator: Generator) -> tuple[str, list[_Manner]]:
    is_list, refers, has_word, is_short = (generator.random(4) < 0.5).tolist()
    said = sentences[: generator.integers(1 + is_list, len(sentences) + 1)]
    name, place = one_of(_NAMES.split("|"), generator), one_of(_PLACES.split("|"), generator)
    if refers:
        said.append(one_of(_REFERRALS.split("|"), generator).format(f"{name} {place}"))
    prose = " ".join(said)
    bullet = one_of(["{}. ", "- "], generator)
    listed = "\n".join(bullet.format(at) + own for at, own in enumerate(said, start=1))
    words = sorted(set(re.findall(r"\b[a-z]{5,}\b", " ".join(sentences))))
    # An absent word is of the same topic where there is one, so that its topic tells nothing.
    fitting = [own for own in words if (own[:4] in prose.lower()) == has_word]
    word = one_of(fitting or ["simply", "important", "cheap", "careful"], generator)
    # Well away from the limit, since the model can't count.
    limit = max(5, round(len(prose.split()) * (1.6 if is_short else 0.6) / 5) * 5)
    return listed if is_list else prose, [
        _Manner(one_of(_AS_LIST.split("|"), generator), is_list, 0.25),
        _Manner(f"mention the {name} {place}", refers, 0.25),
        _Manner(f'use the word "{word}"', word in prose.lower(), 0.75),
        _Manner(f"keep the reply under {limit} words", len(prose.split()) < limit, 0),
    ]
