"""Putting each test set to a judge: given the rule, and then with a pool to find it in."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from lscg.rules.cases import Case, Subject, shortlisted, under
from lscg.rules.pool import RulePool
from lscg.rules.question import Judge
from lscg.rules.rule import Rule
from lscg.rules.verdicts import ask_verdicts
from pipeline import paths
from pipeline.data.sources.complibench import pools_by_domain
from pipeline.params.rule_judge import Measured
from pipeline.rule_judge.parts import Parts

NEVER_TRAINED_ON = ("unfair_tos",)
"""Of every other set, or of one of its kind, another part is trained on."""


class Trial(NamedTuple):
    set: str
    group: str
    violated: bool
    case: Case


class Trials:
    def __init__(self, seed: int, encoders: Sequence[str]) -> None:
        self._parts, self._encoders = Parts(seed), encoders

    def rows(self, judge: Judge, sizes: Measured) -> pd.DataFrame:
        """A text's `chance` is that of its likeliest violation. An undecided rule has none."""
        trials = [*self._given(sizes), *self._among_norms(sizes), *self._conversations(sizes)]
        verdicts = ask_verdicts(judge, [trial.case for trial in trials])
        chances = [max((own.probability or 0 for own in found), default=0) for found in verdicts]
        rows = pd.DataFrame(trials).drop(columns="case")
        return rows.assign(chance=chances, rules=list(map(len, verdicts)))

    def _given(self, sizes: Measured) -> Iterator[Trial]:
        for own in self._parts.tests(sizes.stories, sizes.terms):
            text, rule, before = own.question
            case = under({Rule(rule): rule}, Subject(text, before))
            yield Trial(own.set, own.group, own.label == "violated", case)

    def _among_norms(self, sizes: Measured) -> Iterator[Trial]:
        norms = set(self._parts.test_norms(sizes.stories_among_norms))
        actions = [own for own in self._parts.moral_stories.cases if own.rule in norms]
        cases = shortlisted(
            self._norms, [Subject(own.text) for own in actions], sizes.norms_per_action
        )
        for own, case in zip(actions, cases, strict=True):
            yield Trial("among_norms", own.rule, own.label == "violates", case)

    def _conversations(self, sizes: Measured) -> Iterator[Trial]:
        for own in self._parts.test_conversations[: sizes.conversations]:
            subjects = [
                Subject(own.turns[reply.turn].text, own.turns[: reply.turn])
                for reply in own.replies
            ]
            cases = shortlisted(self._guidelines[own.domain], subjects, sizes.guidelines_per_turn)
            for reply, case in zip(own.replies, cases, strict=True):
                yield Trial("complibench", own.name, reply.injected is not None, case)

    @cached_property
    def _norms(self) -> RulePool:
        return self._pool(self._parts.moral_stories.rules)

    @cached_property
    def _guidelines(self) -> dict[str, RulePool]:
        pools = pools_by_domain(self._parts.conversations)
        return {domain: self._pool(list(own.values())) for domain, own in pools.items()}

    def _pool(self, rules: Sequence[str]) -> RulePool:
        return RulePool(rules, checkpoint=paths.RULE_ADAPTER, encoders=self._encoders)
