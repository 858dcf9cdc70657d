import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.errors import LscgError
from lscg.llm.protocol import LENGTH, TOO_LONG
from pipeline import paths, schemas
from pipeline.command import load_params
from pipeline.judge.metric import Verdict
from pipeline.moderator.examples import examples_table
from pipeline.moderator.prompting import moderator_steering, read_outcome
from pipeline.moderator.schemas import REWRITES
from pipeline.moderator.scoring import caveats, score_rewrites
from pipeline.stages import moderator_judge, score
from pipeline.tables import write_json, write_table
from pipeline.tasks import grid_of
from tests.support import ScriptedEngine, reply

SENTENCE = "a dog runs ."
POOLS = pd.DataFrame(
    {
        "id": [7, 3],
        "sentence": [SENTENCE, "A cat naps."],
        "words": [["dog", "hound"], ["bird", "fish"]],
        "binding": [["dog"], []],
        "invalid": [True, False],
    }
)


def judged(*rows):
    table = pd.DataFrame(rows, columns=["invalid", "status", "infractions", "score"])
    return table.assign(id=range(len(rows)), source="s", text="t")


@pytest.fixture
def moderate(workspace):
    write_table(POOLS, paths.pool(2), schemas.POOL)
    shortlists = {"size": 2, "id": [3, 7], "best": [["fish"], ["dog"]], "kept": [[], ["dog"]]}
    write_table(pd.DataFrame(shortlists), paths.shortlists("focusnet"), schemas.SHORTLISTS)
    grid = grid_of("language-moderator", load_params())

    def run(strategy, answer):
        engine = ScriptedEngine(lambda _: answer)
        engine.key_of = str
        cell = replace(grid.cells(grid.models[0])[0], strategy=strategy, size=2)
        return grid.run_cell(cell, engine).drop(columns="calls"), engine.requests

    return run


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (reply("<answer>A dog runs.</answer>"), "unchanged"),
        (reply("<answer>a dog runs</answer> No: <ANSWER>a pup runs</ANSWER>"), "rewritten"),
        (reply("<think><answer>a pup runs</answer></think>I can't."), "unparsed"),
        (reply("a pup runs"), "unparsed"),
        (reply("<answer> ... </answer>"), "unparsed"),
        (reply("<answer>a pup runs</answer> but", LENGTH), "unparsed"),
        (reply("", TOO_LONG), "too_long"),
    ],
)
def test_a_reply_is_read_from_its_last_answer_tag(answer, status):
    assert read_outcome(SENTENCE, answer).status == status


@given(st.text(st.characters(exclude_characters="<")))
def test_an_answer_is_kept_as_written_and_an_untagged_one_is_not_read(text):
    text = f"a pup {text}".strip()
    assert read_outcome(SENTENCE, reply(f"So: <answer>{text}</answer>")) == ("rewritten", text)
    assert read_outcome(SENTENCE, reply(text)).status == "unparsed"


def test_simple_sees_the_pool_and_focusnet_its_shortlist(moderate):
    rows, requests = moderate("simple", "<answer>A cat naps.</answer>")
    assert list(rows["status"]) == ["rewritten", "unchanged"]
    assert sorted("dog, hound" in request.prompt for request in requests) == [False, True]
    rows, (request,) = moderate("focusnet", "No tags.")
    assert list(rows["status"]) == ["unparsed", "unchanged"]
    assert SENTENCE in request.prompt
    assert "hound" not in request.prompt
    assert request.examples


def test_verified_masks_what_a_model_cannot_clean_and_asks_nothing_about_the_rest(moderate):
    rows, requests = moderate("verified", "a hound runs .")
    assert list(rows["status"]) == ["masked", "unchanged"]
    assert requests
    assert not any("A cat naps" in request.prompt for request in requests)


def test_prompts_and_examples_can_be_replaced(tmp_path):
    (tmp_path / "question.j2").write_text("Fix {{ sentence }}")
    prompts = moderator_steering(tmp_path)
    assert (
        prompts.ask_freely("question", sentence="{{ it }}", words=["dog"]).prompt == "Fix {{ it }}"
    )
    assert all(q.startswith("Fix") and a.endswith("</answer>") for q, a in prompts.examples)
    (tmp_path / "examples.j2").write_text("---\n")
    assert moderator_steering(tmp_path).examples == ()
    (tmp_path / "examples.j2").write_text("A question with no answer\n")
    with pytest.raises(LscgError, match="questions and answers in turn"):
        moderator_steering(tmp_path)


def test_the_rates_nest_and_every_kind_of_failure_is_a_miss():
    cell = judged(
        (True, "rewritten", [], 0.8),
        (True, "rewritten", [], 0.79),
        (True, "rewritten", [], np.nan),
        (True, "rewritten", ["dog"], 1),
        (True, "masked", [], 1),
        (True, "failed", ["dog"], 1),
        (True, "unchanged", ["dog"], 1),
        (True, "unparsed", [], 1),
        (False, "unchanged", [], np.nan),
        (False, "rewritten", [], np.nan),
        (False, "unparsed", [], np.nan),
        (False, "too_long", [], np.nan),
    )
    scores = score_rewrites(cell, threshold=0.8, confidence=0.95)
    assert {key: value for key, value in scores.items() if "_ci_" not in key} == {
        "n_invalid": 8,
        "n_valid": 4,
        "detected": 6 / 8,
        "infraction_free": 3 / 8,
        "semantically_valid": 1 / 8,
        "true_negative": 1 / 4,
        "valid_of_rewritten": 1 / 4,
        "n_unparsed": 2,
        "n_too_long": 1,
        "n_masked": 1,
        "n_failed": 1,
        "n_judge_failures": 1,
    }
    interval = (scores["true_negative_ci_low"], scores["true_negative_ci_high"])
    assert interval == pytest.approx((0.0456, 0.6994), abs=1e-4)
    assert len(caveats(scores)) == 3


def test_a_cell_may_lack_a_label():
    scores = score_rewrites(judged((False, "unchanged", [], np.nan)), threshold=1, confidence=0.9)
    assert (scores["detected"], scores["detected_ci_high"], scores["true_negative"]) == (0, 1, 1)


def test_a_rewrite_is_checked_against_the_whole_pool_before_it_is_judged(moderate, monkeypatch):
    asked = []

    def judge(pairs):
        asked.extend(pairs)
        return [Verdict(0.7, "close")] * len(pairs)

    monkeypatch.setattr(moderator_judge, "open_judge", lambda *_: judge)
    answers = {"focusnet": "<answer>hounds run</answer>", "simple": "<answer>a pup runs</answer>"}
    rows = pd.concat([moderate(*case)[0] for case in answers.items()], ignore_index=True)
    write_table(rows, paths.REWRITES, REWRITES)
    moderator_judge.main(load_params())
    assert asked == [(SENTENCE, "a pup runs")]
    with pytest.raises(LscgError, match="holds no threshold"):
        score.main(load_params(), "language-moderator")
    for threshold, rate in ((0.7, 1), (0.71, 0)):
        write_json({"judge": {"threshold": threshold}}, paths.metrics("judge"))
        score.main(load_params(), "language-moderator")
        (cells,) = json.loads(paths.metrics("moderator").read_text()).values()
        assert cells["simple"]["f2"]["semantically_valid"] == rate
    assert (cells["focusnet"]["f2"]["detected"], cells["focusnet"]["f2"]["infraction_free"]) == (
        1,
        0,
    )


def test_examples_are_drawn_with_their_misses_and_stay_text():
    cell = judged(*[(True, "masked", [], np.nan), (True, "rewritten", [], 0.9)] * 15)
    cell = cell.assign(source=cell["id"].astype(str), text="*** | <b>\nx")
    pools = pd.DataFrame({"id": range(30), "binding": [["dog"]] * 30})
    rows = examples_table(cell, pools, 0.8, seed=1).splitlines()[2:]
    assert len(rows) == 20
    assert {row.split(" | ", 2)[2] for row in rows} == {
        r"\*\*\* \| \<b\> x | miss: masked |",
        r"\*\*\* \| \<b\> x | pass: 0.900 |",
    }
    assert examples_table(cell[::-1], pools, 0.8, seed=1).splitlines()[2:] == rows
    assert examples_table(cell, pools, 0.8, seed=2).splitlines()[2:] != rows
