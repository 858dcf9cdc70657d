import pandas as pd

from lscg.rewrite.outcome import Rewrite
from pipeline.judge.metric import Verdict
from pipeline.moderator import calibration


def test_a_suggestion_is_judged_in_place_of_its_masked_text():
    rewrites = [
        Rewrite("a", "good", "rewritten", score=0.9),
        Rewrite("b", "#", "masked"),
        Rewrite("c", "#", "masked", score=0.2, suggestion="good"),
        Rewrite("d", "bad", "rewritten", score=0.6),
    ]
    judged = calibration.judged(
        rewrites, lambda pairs: [Verdict(float(new == "good"), "") for _, new in pairs], 0.5
    )
    assert judged["passed"].tolist() == [True, False, True, False]


def test_the_threshold_is_the_lowest_that_reaches_the_precision():
    scores, passed = [0.9, 0.8, 0.6, 0.42, 0.2, None], [True, True, True, False, False, False]
    judged = pd.DataFrame({"score": scores, "passed": passed})
    figures = calibration.figures(judged, precision=0.85, confidence=0.95)
    assert (figures["min_score"], figures["valid_of_returned"]) == (0.45, 1)
    assert figures["returned"] == figures["semantically_valid"] == 0.5
