"""Any language model as a judge: it is asked about each rule alone."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lscg.llm.protocol import LENGTH, REFUSED, STOP, TOO_LONG, Engine, Reply, Request
from lscg.rules.question import Chances, Question
from lscg.rules.steering import CHOICES, choice_in, rule_steering

# A verdict is one word, but a server may wrap it in JSON.
_VERDICT_TOKENS = 32
_LONGEST_CONTEXT = 4_000
_NO_VERDICT = {
    TOO_LONG: "too long for the model",
    REFUSED: "the server refused this text",
    LENGTH: "the reply was cut off",
    STOP: "the reply held no verdict",
}


class PromptedJudge:
    threshold = 0.5

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def chances(self, questions: Sequence[Question]) -> list[Chances | str]:
        replies = dict(self._engine.generate(requests_for(questions)))
        return [_chances(replies[position]) for position in range(len(questions))]


def requests_for(questions: Sequence[Question]) -> list[Request]:
    ask = partial(rule_steering("constrained", 0.0, _VERDICT_TOKENS).ask_verdict, "simple")
    return [
        replace(ask(sentence=in_context(own), words=[own.rule]), weighed=True) for own in questions
    ]


def in_context(question: Question) -> str:
    if not question.before:
        return question.text
    earlier = "\n".join(f"{role.capitalize()}: {text}" for role, text in question.before)
    earlier = earlier[-_LONGEST_CONTEXT:]
    return f"{earlier}\nAssistant, in the turn to judge: {question.text}"


def _chances(reply: Reply) -> Chances | str:
    if reply.shares:
        return Chances(*reply.shares)
    if choice := choice_in(reply):
        return Chances(*(float(own == choice) for own in CHOICES))
    return _NO_VERDICT.get(reply.finish_reason, "no answer")
