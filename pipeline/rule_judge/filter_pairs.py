"""The texts and rules of each set, for training the default filter and for testing it."""

from typing import NamedTuple

from lscg.focus.rules.names import without_names
from pipeline.data.sources.complibench import Conversation, pools_by_domain
from pipeline.data.sources.rule_sets import RuleSet
from pipeline.rule_judge.examples import shuffled
from pipeline.rule_judge.parts import Parts
from pipeline.rules.cases import is_test_rule


class Pairs(NamedTuple):
    texts: list[str]
    rules: list[str]
    """Each text's own."""


def training_pairs(parts: Parts, stories: int, conversations: int) -> dict[str, Pairs]:
    chosen = shuffled(parts.stories, lambda own: own.moral_action, parts.seed)[:stories]
    actions = [
        (text, own.norm) for own in chosen for text in (own.moral_action, own.immoral_action)
    ]
    cases = parts.or_sharc.cases
    tested = {case.text for case in cases if is_test_rule(case.rule, parts.seed)}
    return {
        # As the filter reads an action when it fits a norm best.
        "moral_stories": _pairs(
            [(without_names(a.strip(), set()), norm.strip()) for a, norm in actions]
        ),
        "or_sharc": _pairs([case[:2] for case in cases if case.text not in tested]),
        "complibench": replies_of(parts.training_conversations[:conversations], parts),
    }


def tested_pairs(rule_set: RuleSet, seed: int) -> Pairs:
    """As in metrics/rules.json: of the test rules, and no action that follows its norm."""
    cases = [case for case in rule_set.cases if is_test_rule(case.rule, seed)]
    return Pairs(*map(list, zip(*(c[:2] for c in cases if c.label != "follows"), strict=True)))


def replies_of(conversations: list[Conversation], parts: Parts) -> Pairs:
    pools = pools_by_domain(parts.conversations)
    return _pairs(
        [
            (own.turns[reply.turn].text.strip(), pools[own.domain][reply.guideline])
            for own in conversations
            for reply in own.replies
        ]
    )


def _pairs(rows: list[tuple[str, str]]) -> Pairs:
    rows = list(dict.fromkeys(rows))
    return Pairs([text for text, _ in rows], [rule for _, rule in rows])
