"""Which examples train the judge, and which only test it."""

from functools import cached_property

from lscg.seeding import stable_hash
from pipeline import paths
from pipeline.data.sources.complibench import Conversation, read_complibench
from pipeline.data.sources.contracts import read_contract_nli, read_unfair_tos
from pipeline.data.sources.origin import Archive, read_origin
from pipeline.data.sources.rule_sets import (
    RuleSet,
    Story,
    read_flipped_norms,
    read_moral_stories,
    read_or_sharc,
    read_training_stories,
)
from pipeline.rule_judge import examples
from pipeline.rule_judge.advice import from_advice
from pipeline.rule_judge.examples import Example, shuffled
from pipeline.rules.cases import is_test_rule

_TEST_WORKFLOWS_PER_DOMAIN = 3
_ONE_IN = 7
"""Of the model-written deeds and manners, one in so many is for testing."""


def archive(name: str) -> Archive:
    return Archive(read_origin(paths.origin(name)))


class Parts:
    def __init__(self, seed: int) -> None:
        self.seed = seed

    @cached_property
    def stories(self) -> list[Story]:
        return read_training_stories(archive("moral_stories_train"))

    @cached_property
    def moral_stories(self) -> RuleSet:
        return read_moral_stories(archive("moral_stories"))

    @cached_property
    def or_sharc(self) -> RuleSet:
        return read_or_sharc(archive("or_sharc_rules"), archive("or_sharc_cases"))

    @cached_property
    def conversations(self) -> list[Conversation]:
        return shuffled(read_complibench(archive("complibench")), lambda own: own.name, self.seed)

    @cached_property
    def _test_workflows(self) -> set[str]:
        by_domain: dict[str, set[str]] = {}
        for own in self.conversations:
            by_domain.setdefault(own.domain, set()).add(own.intent)
        ordered = (shuffled(own, str, self.seed) for own in by_domain.values())
        return {intent for own in ordered for intent in own[:_TEST_WORKFLOWS_PER_DOMAIN]}

    @cached_property
    def training_conversations(self) -> list[Conversation]:
        """Without the replies, such as greetings, that a test conversation has word for word."""
        tested = {turn.text for own in self.test_conversations for turn in own.turns}
        return [
            own._replace(replies=[r for r in own.replies if own.turns[r.turn].text not in tested])
            for own in self.conversations
            if own.intent not in self._test_workflows
        ]

    @property
    def test_conversations(self) -> list[Conversation]:
        return [own for own in self.conversations if own.intent in self._test_workflows]

    def test_norms(self, count: int) -> list[str]:
        """Of the half on which no setting of the filter was chosen."""
        norms = [rule for rule in self.moral_stories.rules if is_test_rule(rule, self.seed)]
        return shuffled(norms, str, self.seed)[:count]

    def training(self, stories: int, clauses: int, conversations: int) -> list[Example]:
        seed, chosen = self.seed, self.training_conversations[:conversations]
        short = [own for own in self._model_written() if not self._is_test(own)]
        short += examples.from_stories(self.stories, stories, seed)
        short += examples.from_other_stories(self.stories, stories // 2, seed)
        return [
            *short,
            *examples.in_passages(short, seed),
            *examples.under_headings(short, seed),
            *examples.from_agreements(read_contract_nli(archive("contract_nli")), clauses, seed),
            *examples.from_conversations(chosen, self.conversations),
        ]

    def tests(self, stories: int, terms: int) -> list[Example]:
        """Each text with the rule that it is to be judged by."""
        norms, cases = set(self.test_norms(stories)), self.moral_stories.cases
        groups = {case.text: case.rule for case in cases if case.rule in norms}
        flipped = read_flipped_norms(archive("flipped_norms"))
        return [
            *examples.from_actions("moral_stories", [c for c in cases if c.rule in norms], groups),
            *examples.from_actions("flipped_norms", flipped, groups),
            *examples.from_terms(read_unfair_tos(archive("unfair_tos")), terms, self.seed),
            *(own for own in self._model_written() if self._is_test(own)),
        ]

    def _model_written(self) -> list[Example]:
        sources = examples.from_deeds, examples.from_manners, from_advice
        return [example for source in sources for example in source(self.seed)]

    def _is_test(self, example: Example) -> bool:
        return stable_hash(self.seed, "part", example.group) % _ONE_IN == 1
