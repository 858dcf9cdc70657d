"""Chain of Thought: the model reasons before its verdict."""

from lscg.llm.answers import parse_conclusion, without_thinking
from lscg.llm.protocol import STOP
from lscg.strategies._dialogue import Case, Dialogue, Strategy
from lscg.strategies._steering import Steering


def converse(case: Case, steering: Steering) -> Dialogue:
    if not case["words"]:
        return "empty_shortlist"
    question = steering.ask_freely("cot", **case)
    (reply,) = yield [question]
    if not steering.constrained:
        return "reply"
    # Asked again, a small model often contradicts its own conclusion, so a clear one stands.
    if reply.finish_reason == STOP and parse_conclusion(reply.text) is not None:
        return "conclusion"
    reasoning = without_thinking(reply.text)
    yield [steering.ask_verdict("verdict", question=question.prompt, reasoning=reasoning)]
    return "reply"


STRATEGY = Strategy(converse)
