import pytest

from lscg.llm.protocol import LENGTH, TOO_LONG
from lscg.strategies import Case, Prompts, Steering, load_strategy, run_dialogues
from pipeline.tasks.verdicts import verdict_of
from tests.support import ScriptedEngine, reply

WORDS = ["ski", "plum", "fig"]


def run(engine, *shortlists):
    steering = Steering(Prompts(), "constrained", temperature=0, max_tokens=20)
    converse = load_strategy("one_by_one").converse
    cases = [Case(sentence="She ran.", words=words) for words in shortlists]
    return run_dialogues(engine, [converse(case, steering) for case in cases])


def test_each_word_is_asked_alone_in_one_batch_and_no_word_needs_no_call():
    batches = []

    class Counting(ScriptedEngine):
        def generate(self, requests):
            batches.append([[w for w in WORDS if w in request.prompt] for request in requests])
            return super().generate(requests)

    _, empty, _ = run(Counting(lambda _: "False"), WORDS, [], ["fig"])
    assert batches == [[["ski"], ["plum"], ["fig"], ["fig"]]]
    assert (empty.ending, empty.deciding_reply) == ("empty_shortlist", None)


@pytest.mark.parametrize(
    ("replies", "verdict"),
    [
        (["False", "False", "False"], False),
        (["True", "False", "False"], True),
        (["Maybe", "True", "Maybe"], True),
        (["Maybe", "False", "False"], None),
        ([reply("True", LENGTH), "False", "False"], None),
        ([reply("True", LENGTH), "True", "False"], True),
        ([reply("", TOO_LONG), "False", "False"], None),
    ],
)
def test_one_true_decides_and_an_unread_word_is_never_a_pass(replies, verdict):
    answers = dict(zip(WORDS, replies, strict=True))
    engine = ScriptedEngine(lambda request: next(answers[w] for w in WORDS if w in request.prompt))
    [transcript] = run(engine, WORDS)
    deciding = transcript.deciding_reply
    assert verdict_of(transcript.ending, deciding.text, deciding.finish_reason) is verdict
