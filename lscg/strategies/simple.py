"""Simple Prompt: the task and the whole pool in one question."""

from lscg.strategies._dialogue import Case, Dialogue, Strategy
from lscg.strategies._steering import Steering


def converse(case: Case, steering: Steering) -> Dialogue:
    if not case["words"]:
        return "empty_shortlist"
    yield [steering.ask_verdict("simple", **case)]
    return "reply"


STRATEGY = Strategy(converse)
