import gzip
import json

import numpy as np
import pandas as pd
import pytest

from lscg.errors import LscgError
from pipeline.data.sources.labelled_pairs import read_pairs
from pipeline.data.sources.swords import label_of
from pipeline.judge import calibration
from pipeline.judge.metric import Verdict

LABELS = ("same", "different", "disputed")


def scores(**by_label):
    rows = [(label, score) for label, values in by_label.items() for score in values]
    return pd.DataFrame(rows, columns=["label", "score"]).assign(weight=1.0)


@pytest.fixture
def swords(tmp_path, monkeypatch, dead_url):
    """Reads a mirrored file in Swords' format that has one substitute."""
    monkeypatch.setenv("LSCG_MIRROR", str(tmp_path))
    origin = {"file": "s.json.gz", "url": dead_url, "sha256": "0" * 64, "rows": {"targets": 1}}
    (tmp_path / "s.yaml").write_text(json.dumps(origin))

    def read(context="A dog.", target="dog", pos="NOUN", substitute="pup", pack=gzip.compress):
        where = {"context_id": "c", "target": target, "offset": context.index(target), "pos": pos}
        content = {
            "contexts": {"c": {"context": context}},
            "targets": {"t": where},
            "substitutes": {"s": {"target_id": "t", "substitute": substitute}},
            "substitute_labels": {"s": ["TRUE"]},
        }
        (tmp_path / "s.json.gz").write_bytes(pack(json.dumps(content).encode()))
        return read_pairs(tmp_path / "s.yaml")

    return read


@pytest.mark.parametrize(
    ("case", "rewrite"),
    [
        (("Hi. Mr. Li\n\tquit it. Bye.", "Li", "NOUN", "nobody"), "Mr. Nobody quit it."),
        (("She surrendered.", "surrendered", "VERB", "give up"), "She gave up."),
        (("She has grabbed it.", "grabbed", "VERB", "take"), "She has taken it."),
        (("Two lounges.", "lounges", "NOUN", "living room"), "Two living rooms."),
        (("It is a big tree.", "big", "ADJ", "enormous"), "It is an enormous tree."),
        (("An old tree.", "old", "ADJ", "mature"), "A mature tree."),
    ],
)
def test_a_substitute_is_fitted_into_its_sentence(swords, case, rewrite):
    assert list(swords(*case)["rewrite"]) == [rewrite]


@pytest.mark.parametrize(
    ("pack", "message"),
    [
        (lambda raw: gzip.compress(raw)[:-9], "not a whole gzip file"),
        (lambda raw: raw, "not a whole gzip file"),
        (lambda raw: gzip.compress(b"[]"), "not in Swords' format"),
        (lambda raw: gzip.compress(raw.replace(b'{"c":', b'{"d":')), "not in Swords' format"),
    ],
)
def test_a_damaged_copy_of_swords_is_refused(swords, pack, message):
    with pytest.raises(LscgError, match=message):
        swords(pack=pack)


def test_labels_follow_the_votes():
    assert label_of(["TRUE"] * 6 + ["FALSE"] * 4) == "same"
    assert label_of(["TRUE"] * 5 + ["FALSE"] * 5) == "disputed"
    assert label_of(["TRUE"] * 5 + ["FALSE"] * 4 + ["UNSURE"]) == "same"
    assert label_of(["FALSE"] * 3) == "different"
    assert label_of(["UNSURE"] * 3) is None


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs the header"),
        ("source,rewrite,label\n", "needs the header"),
        ("source\trewrite\tlabel\n\na\tb\tyes\n", "line 3: .* same, different, disputed"),
        ("source\trewrite\tlabel\na\tb\n", "line 2"),
        ("source\trewrite\tlabel\n", "too few pairs"),
        ("source\trewrite\tlabel\r\na\tb\tsame\r\n", "too few pairs"),
    ],
)
def test_a_wrong_file_of_pairs_is_refused(tmp_path, content, message):
    (tmp_path / "pairs.tsv").write_text(content)
    with pytest.raises(LscgError, match=message):
        calibration.split_pairs(read_pairs(tmp_path / "pairs.tsv"), per_label=5, seed=0)


def test_the_two_parts_share_no_group_whatever_the_order():
    rows = [(f"g{n % 20}", f"s{n}", f"r{n}", LABELS[n % 3]) for n in range(300)]
    pairs = pd.DataFrame(rows, columns=["group", "source", "rewrite", "label"])
    tuning, held_out = calibration.split_pairs(pairs, per_label=10, seed=1)
    assert not set(tuning["group"]) & set(held_out["group"])
    assert dict(tuning["label"].value_counts()) == {"same": 10, "different": 10}
    assert dict(held_out["label"].value_counts()) == dict.fromkeys(LABELS, 10)
    every = calibration.split_pairs(pairs, per_label=300, seed=1)[1]
    assert set(every["weight"]) == {1}
    assert held_out["weight"].sum() == pytest.approx(len(every))
    assert calibration.split_pairs(pairs[::-1], per_label=10, seed=1)[1].equals(held_out)


def test_the_threshold_balances_the_two_errors_and_is_rounded_down():
    tuning = scores(same=[0.9, 0.8, 0.5, 0.1, np.nan], different=[0.85, 0.3, 0.2, 0.15])
    assert calibration.equal_error_threshold(tuning) == 0.5
    tuning = scores(same=[0.9, 0.67899], different=[0.3, 0.2])
    assert calibration.equal_error_threshold(tuning) == 0.6789


def test_a_failure_is_a_disagreement_and_no_score():
    held_out = scores(same=[0.9, 0.4], different=[0.1, 0.6, np.nan], disputed=[0.95])
    assert calibration.agreement_figures(held_out, 0.5) == pytest.approx(
        {
            "n": 5,
            "auc": 0.75,
            "auc_ci_low": 0,
            "auc_ci_high": 1,
            "agreement": 0.4,
            "threshold": 0.5,
            "failures": 1,
            "passed_same": 0.5,
            "passed_different": 1 / 3,
            "n_disputed": 1,
            "passed_disputed": 1,
            "auc_disputed": 0,
            "auc_all": 0.5,
        }
    )


def test_the_auc_of_all_pairs_weighs_each_label_by_its_real_share():
    held_out = scores(same=[0.5], different=[0.1], disputed=[0.9]).assign(weight=[1, 3, 1])
    assert calibration.agreement_figures(held_out, 0.5)["auc_all"] == 0.75


def test_no_verdict_on_a_control_is_not_a_rejection():
    def judge(pairs):
        return [Verdict(1.0 if a == b else None, "cut off") for a, b in pairs]

    with pytest.raises(LscgError, match="no verdict on 15 controls: cut off"):
        calibration.checked_controls(judge, 0.5)


def test_a_judge_that_always_fails_says_why():
    pairs = pd.DataFrame({"source": "a", "rewrite": ["b", "c"], "label": LABELS[:2]})
    with pytest.raises(LscgError, match=r"too few usable verdicts.*cut off"):
        calibration.scored(pairs, lambda asked: [Verdict(None, "cut off")] * len(asked))
