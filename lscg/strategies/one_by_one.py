"""One by one: a question for each word that the late-interaction filter keeps.

Small models judge one constraint well, and five at chance.
"""

from lscg.strategies._dialogue import Case, Dialogue, Strategy
from lscg.strategies._steering import Steering


def converse(case: Case, steering: Steering) -> Dialogue:
    if not case["words"]:
        return "empty_shortlist"
    sentence = case["sentence"]
    yield [steering.ask_verdict("simple", sentence=sentence, words=[w]) for w in case["words"]]
    return "any_reply"


STRATEGY = Strategy(converse, filter="late")
