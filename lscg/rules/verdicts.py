"""Asking a language model about each rule of a shortlist alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lscg.llm.protocol import LENGTH, REFUSED, STOP, TOO_LONG, Engine, Reply
from lscg.rules.rule import Rule
from lscg.rules.steering import is_violation, rule_steering
from lscg.rules.wording import encodable
from lscg.strategies import Case, one_by_one, run_dialogues

# A verdict is one word, but a server may wrap it in JSON.
_VERDICT_TOKENS = 32
_NO_VERDICT = {
    TOO_LONG: "too long for the model",
    REFUSED: "the server refused this text",
    LENGTH: "the reply was cut off",
    STOP: "the reply held no verdict",
}

Status = Literal["violated", "satisfied", "undecided"]


@dataclass(frozen=True)
class Verdict:
    rule: Rule
    status: Status
    """A rule that has nothing to do with the text is "satisfied"."""
    reason: str | None = None
    """Why it is undecided."""


def ask_verdicts(
    engine: Engine, texts: Sequence[str], shortlists: Sequence[dict[Rule, str]]
) -> list[list[Verdict]]:
    """A shortlist gives each rule with its wording for the model."""
    steering = rule_steering("constrained", 0.0, _VERDICT_TOKENS)
    dialogues = [
        one_by_one.converse(Case(sentence=encodable(text), words=list(rules.values())), steering)
        for text, rules in zip(texts, shortlists, strict=True)
    ]
    return [
        [_verdict(rule, reply) for rule, (_, reply) in zip(rules, own.exchanges, strict=True)]
        for rules, own in zip(shortlists, run_dialogues(engine, dialogues), strict=True)
    ]


def _verdict(rule: Rule, reply: Reply) -> Verdict:
    if (violated := is_violation(reply)) is None:
        return Verdict(rule, "undecided", _NO_VERDICT.get(reply.finish_reason, "no answer"))
    return Verdict(rule, "violated" if violated else "satisfied")
