import pandas as pd
import pytest

from pipeline.filters.scoring import score_filter
from pipeline.tasks.verdicts import caveats, score_trials


def score(*rows):
    table = pd.DataFrame(rows, columns=["invalid", "ending", "reply", "finish_reason"])
    table = table.assign(prompt_tokens=range(len(rows)), completion_tokens=2, answer_mode="tagged")
    table["truncated"] = table["finish_reason"] == "length"
    return score_trials(table, confidence=0.95)


def test_every_kind_of_outcome():
    scores = score(
        (True, "reply", "True", "stop"),
        (True, "reply", "<answer>True</answer>", "stop"),
        (True, "reply", "False", "stop"),
        (True, "reply", "<answer>True</answer> or", "length"),
        (True, "reply", "", "too_long"),
        (False, "reply", "True", "stop"),
        (False, "conclusion", "So the answer is no.", "stop"),
        (False, "empty_shortlist", "", ""),
        (False, "unreadable_shortlist", "False", "stop"),
        (False, "reply", "Who knows?", "stop"),
    )
    assert scores.pop("answer_mode") == "tagged"
    expected = {
        "n": 10,
        "accuracy": 0.4,
        # Wilson's interval for 4 of 10.
        "ci_low": 0.1682,
        "ci_high": 0.6873,
        "precision": 2 / 3,
        "recall": 2 / 5,
        "unparsed": 0.3,
        "too_long": 0.1,
        "truncated": 0.1,
        "accuracy_parsed": 4 / 6,
        "said_invalid": 3 / 6,
        "empty_shortlist": 0.1,
        "prompt_tokens": 4.5,
        "completion_tokens": 2,
    }
    assert scores == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("reply", "finish_reason", "message"),
    [
        ("True", "stop", "every verdict was invalid"),
        ("False", "stop", "every verdict was valid"),
        ("Hm.", "stop", "no reply held a verdict"),
        ("", "too_long", "100% of the prompts were too long"),
    ],
)
def test_a_meaningless_accuracy_gets_a_caveat(reply, finish_reason, message):
    rows = [(label, "reply", reply, finish_reason) for label in (True, False)]
    assert message in caveats(score(*rows))[0]


def test_mixed_verdicts_get_none():
    assert caveats(score((True, "reply", "True", "stop"), (True, "reply", "False", "stop"))) == []


def test_filter_metrics():
    filler = [f"w{number}" for number in range(40)]
    pools = pd.DataFrame(
        {"id": [7, 8, 9], "binding": [["a", "b", "c"], ["d"], []], "invalid": [True, True, False]}
    )
    shortlists = pd.DataFrame(
        {
            "id": [9, 8, 7],
            "best": [filler, [*filler[:30], "d"], [*filler[:4], "a", "b", "c"]],
            "kept": [[], [], ["a", "b", "w0"]],
        }
    )
    assert score_filter(pools, shortlists) == pytest.approx(
        {
            "n": 3,
            "recall_at_5": 1 / 4,
            "recall_at_30": 3 / 4,
            "kept": 1,
            "recall": 2 / 4,
            "accuracy": 2 / 3,
        }
    )


def test_empty_shortlists_do_not_hide_a_model_with_one_answer():
    rows = [(False, "empty_shortlist", "", "")] * 2 + [(True, "any_reply", "True", "stop")] * 3
    rows.append((True, "any_reply", "Who knows?", "stop"))
    assert "the shortlist's own result" in caveats(score(*rows))[0]
    assert caveats(score(*rows, (False, "any_reply", "False", "stop"))) == []
