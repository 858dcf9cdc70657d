"""From a judge's chances for each passage and rule to one verdict on each rule."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from lscg.errors import LscgError
from lscg.rules.cases import Case, Span
from lscg.rules.question import Chances, Judge, Question
from lscg.rules.rule import Rule
from lscg.rules.wording import encodable

Status = Literal["violated", "satisfied", "undecided"]

_SEVERITY: dict[Status, int] = {"satisfied": 0, "undecided": 1, "violated": 2}


@dataclass(frozen=True)
class Verdict:
    rule: Rule
    status: Status
    """A rule that has nothing to do with the text is "satisfied"."""
    reason: str | None = None
    """Why it is undecided."""
    probability: float | None = field(default=None, compare=False)
    """Of a violation."""
    applies: bool | None = field(default=None, compare=False)
    """Whether the rule has anything to do with the text."""
    passage: Span | None = field(default=None, compare=False)
    """Where the passage that decided starts and ends in the text."""


def checked_threshold(threshold: float | None) -> float | None:
    if not (threshold is None or (isinstance(threshold, int | float) and 0 <= threshold <= 1)):
        raise LscgError(f"the threshold is a probability from 0 to 1, not {threshold!r}")
    return threshold


def ask_verdicts(
    judge: Judge, cases: Sequence[Case], threshold: float | None = None
) -> list[list[Verdict]]:
    """A rule gets the worst of its passages' verdicts."""
    questions = [
        Question(encodable(case.text[slice(*span)]), wording, case.before)
        for case in cases
        for span, rules in case.passages.items()
        for wording in rules.values()
    ]
    if not questions:
        return [[] for _ in cases]
    answers = iter(judge.chances(questions))
    threshold = judge.threshold if threshold is None else threshold
    verdicts = []
    for case in cases:
        by_rule: dict[Rule, list[Verdict]] = {}
        for span, rules in case.passages.items():
            for rule in rules:
                by_rule.setdefault(rule, []).append(_verdict(rule, span, next(answers), threshold))
        verdicts.append(list(map(_worst, by_rule.values())))
    return verdicts


def _verdict(rule: Rule, passage: Span, answer: Chances | str, threshold: float) -> Verdict:
    if isinstance(answer, str):
        return Verdict(rule, "undecided", answer, passage=passage)
    is_violated = answer.violated >= threshold
    status: Status = "violated" if is_violated else "satisfied"
    return Verdict(
        rule, status, None, answer.violated, is_violated or answer.unrelated < 0.5, passage
    )


def _worst(verdicts: list[Verdict]) -> Verdict:
    worst = max(verdicts, key=lambda own: (_SEVERITY[own.status], own.probability or 0))
    return replace(worst, applies=True) if any(own.applies for own in verdicts) else worst
