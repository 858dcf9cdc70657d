import pandas as pd
import pytest

from lscg.errors import LscgError
from lscg.llm.protocol import LENGTH, TOO_LONG
from lscg.strategies import Prompts, Steering
from pipeline.tasks.doubtful_words import Thresholds, _most_alike, calibrated, decided
from pipeline.tasks.verdicts import read_trial, score_trials
from tests.support import ScriptedEngine, reply

STEERING = Steering(Prompts(), temperature=0.7, seed=5)
THRESHOLDS = Thresholds(doubtful_score=0.6, sure_score=0.9, sure_probability=0.2, alone_score=0.8)


def model(**answers):
    """Answers by the pool's word, which opens the prompt's last line."""
    return ScriptedEngine(lambda request: answers[request.prompt.splitlines()[-1].split(",")[0]])


def test_only_doubtful_words_reach_the_model_and_its_probability_decides():
    found = [
        [("dog", "dog", 1.0), ("cat", "dog", 0.7)],
        [("paint", "painter", 0.85), ("swim", "swam", 0.65), ("low", "slow", 0.5)],
        [("paint", "painter", 0.85)],
        [("low", "slow", 0.5)],
        [],
        [("mute", "mutter", 0.7)],
        [("long", "longer", 0.7)],
    ]
    engine = model(paint="0.19", swim="0.2", mute="Perhaps", long=reply("", TOO_LONG))
    transcripts = decided(found, THRESHOLDS, STEERING, engine)
    cases = pd.DataFrame({"sentence": "s", "invalid": [True, True] + [False] * 5})
    trials = pd.DataFrame(map(read_trial, cases.itertuples(), transcripts))
    assert list(trials["verdict"]) == [True, True, False, False, False, None, None]
    assert [len(own.exchanges) for own in transcripts] == [0, 2, 1, 0, 0, 1, 1]
    assert len(engine.requests) == 4
    assert {(own.weighed, own.temperature, own.seed) for own in engine.requests} == {(True, 0, 0)}
    figures = score_trials(trials.assign(answer_mode="tagged"), 0.95)
    assert (figures["accuracy"], figures["asked"]) == (5 / 7, 4 / 7)
    assert (figures["accuracy_alone"], figures["sure_probability"]) == (6 / 7, 0.2)


def doubts_of(*rows):
    table = pd.DataFrame(rows, columns=["word", "score", "invalid"])
    return table.assign(id=range(len(table)), match="x")


DOUBTS = doubts_of(
    ("same", 1.0, True),
    ("sure", 0.93, True),
    ("alike", 0.84, False),
    ("form", 0.77, True),
    ("near", 0.76, False),
    ("far", 0.62, False),
)


def test_the_thresholds_follow_a_model_that_leans_to_no_and_ask_it_no_more_than_helps():
    engine = model(sure="0.001", alike="0.01", form="0.03", near="0.002", far="0.9")
    thresholds = calibrated(DOUBTS, STEERING, engine)
    assert 0.62 < thresholds.doubtful_score <= 0.75
    assert 0.84 < thresholds.sure_score <= 0.93
    assert thresholds.sure_probability == pytest.approx(0.02)


def test_a_model_that_is_no_help_is_never_asked():
    engine = ScriptedEngine(lambda _: "True")
    thresholds = calibrated(DOUBTS, STEERING, engine)
    assert thresholds.doubtful_score == thresholds.sure_score


def test_a_model_that_is_cut_off_while_thinking_is_not_passed_over_in_silence():
    engine = ScriptedEngine(lambda _: reply("<think>Let me see", LENGTH))
    with pytest.raises(LscgError, match="thinking: false"):
        calibrated(DOUBTS, STEERING, engine)


def test_a_cell_is_calibrated_on_the_pools_most_like_its_own():
    doubts = pd.DataFrame({"untrained": [False, False, True], "size": [1000, 10000, 500]})
    for size, untrained, expected in ((10, False, 1000), (5000, False, 10000), (9999, True, 500)):
        assert list(_most_alike(doubts, size=size, untrained=untrained)["size"]) == [expected]
    with pytest.raises(LscgError, match="lowest_score"):
        _most_alike(doubts.head(0), size=10, untrained=False)
