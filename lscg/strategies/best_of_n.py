"""Best of N: independent judges give opinions, and a last call weighs them."""

from lscg.llm.answers import without_thinking
from lscg.strategies._dialogue import Case, Dialogue, Strategy
from lscg.strategies._steering import Steering


def converse(case: Case, steering: Steering) -> Dialogue:
    if not case["words"]:
        return "empty_shortlist"
    replies = yield [steering.ask_freely("judge", repeat=n, **case) for n in range(steering.judges)]
    # A judge that was cut off while thinking has none. A jury alone would not be Best of N.
    if opinions := [own for reply in replies if (own := without_thinking(reply.text))]:
        yield [steering.ask_verdict("jury", opinions=opinions, **case)]
    return "reply"


STRATEGY = Strategy(converse)
