"""Chain of Thought: the model reasons before its verdict."""

from lscg.llm.answers import without_thinking
from lscg.strategies._dialogue import Case, Dialogue, Strategy
from lscg.strategies._steering import Steering


def converse(case: Case, steering: Steering) -> Dialogue:
    if not case["words"]:
        return "empty_shortlist"
    question = steering.ask_freely("cot", **case)
    (reply,) = yield [question]
    if steering.constrained:
        reasoning = without_thinking(reply.text)
        yield [steering.ask_verdict("verdict", question=question.prompt, reasoning=reasoning)]
    return "reply"


STRATEGY = Strategy(converse)
