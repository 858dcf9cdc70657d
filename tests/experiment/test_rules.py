"""The experiment on rules, on model-written data in the layouts of Moral Stories and OR-ShARC."""

import json
from pathlib import Path

import pandas as pd
import pytest

from lscg.errors import LscgError
from lscg.focus.rules import index
from lscg.rules.files import read_rules
from pipeline import paths
from pipeline.data.sources.origin import Archive, read_origin
from pipeline.data.sources.rule_sets import RuleCase, RuleSet, read_moral_stories
from pipeline.rules.cases import pool_of, sizes_for, split_by_rule
from pipeline.rules.filters import our_filters
from pipeline.rules.recall import score_ranks
from tests.rules.fakes import FakeEnsemble, llm
from tests.support import ROOT, edit_params
from tests.test_end_to_end import add_pipeline, metrics, run

RULES = [rule.text for rule in read_rules(ROOT / "docs/examples/travel-guide.md")][::5]


@pytest.fixture
def mirror(workspace, monkeypatch):
    stories = [
        {"norm": rule, key: f"Kim {verb} this: {rule}", "label": label}
        for rule in RULES
        for key, verb, label in (("moral_action", "keeps", "1"), ("immoral_action", "flouts", "0"))
    ]
    situations = [
        {"question": "Is this so?", "scenario": rule, "gold_snippet_id": str(number)}
        for number, rule in enumerate(RULES[:20])
    ]
    files = [stories, [dict(enumerate(RULES[:20]))], situations]
    counts = [f"actions: {len(stories)}", "rules: 20", "cases: 20"]
    for origin, rows, count in zip(paths.RULE_ORIGINS, files, counts, strict=True):
        Path(read_origin(origin).file).write_text("\n".join(map(json.dumps, rows)))
        origin.write_text(origin.read_text().partition("rows:")[0] + f"rows: {{{count}}}\n")
    monkeypatch.setenv("LSCG_MIRROR", str(workspace))


def test_a_bad_row_is_named(mirror):
    Path("moral_stories_dev.jsonl").write_text('{"norm": "Be kind.", "label": "1"}')
    with pytest.raises(LscgError, match="has a bad row: moral_action Field required"):
        read_moral_stories(Archive(read_origin(paths.RULE_ORIGINS[0])))


def test_no_test_rule_or_text_is_trained_on(monkeypatch):
    rules = [f"rule{number}" for number in range(20)]
    cases = [RuleCase(text, rule, "asks") for rule in rules for text in (f"of {rule}", "shared")]
    rules, cases = split_by_rule("set", RuleSet(rules, cases), seed=1)
    train, test = (cases[cases["part"] == part] for part in ("train", "test"))
    assert not set(train["rule"]) & set(test["rule"])
    assert (len(test), len(train)) == (2 * test["rule"].nunique(), train["rule"].nunique())

    seen, real = [], index.fit_adapter
    monkeypatch.setattr(index, "fit_adapter", lambda *a, **k: seen.append(a) or real(*a, **k))
    monkeypatch.setitem(index.RuleIndex.__init__.__kwdefaults__, "rerank", False)
    assert len(list(our_filters(rules, cases, FakeEnsemble(), seed=1))) == 3
    [(_, texts, rule_vectors, _)] = seen
    assert (texts == FakeEnsemble().encode(list(train["text"]))).all()
    assert (rule_vectors == FakeEnsemble().encode(list(train["rule"]))).all()


def test_pools_are_nested_and_hide_their_own_rule():
    small, large = ([pool_of(own, RULES, size, seed=1) for own in RULES] for size in (5, 20))
    for own, inner, outer in zip(RULES, small, large, strict=True):
        assert {own} < set(inner) < set(outer)
        assert (len(set(inner)), len(set(outer))) == (5, 20)
    assert len({pool.index(own) for own, pool in zip(RULES, small, strict=True)}) > 2
    assert sizes_for([1000, 5, 100], RULES) == [5, len(RULES)]


@pytest.mark.slow
def test_the_stages_run_through_dvc(mirror, workspace):
    grid = {"sizes": [1, 5], "sentences": 6, "temperature": 0}
    prompts = []
    with llm(
        lambda rule, text: "violated" if f"flouts this: {rule}" in text else "followed",
        prompts=prompts,
    ) as url:
        model = {"name": "tiny", "engine": "http", "url": url, "max_tokens": 8}
        settings = {
            "seed": 1,
            "filters": {
                "sizes": [1, 5, 1000],
                "focusnet": {"learning_rate": 0.001, "epochs": 2, "batch_size": 8},
                "encoders": ["sentence-transformers/all-MiniLM-L6-v2"],
            },
            "violations": {
                "model": model | {"answer_mode": "constrained"},
                "k": 2,
                "strategies": {"simple": grid, "one_by_one": grid},
            },
        }
        edit_params(workspace, {"rules": settings})
        add_pipeline(workspace, "studies/rules/dvc.yaml")
        run(workspace, "dvc", "repro", "studies/rules/dvc.yaml")
    stories, sharc = metrics(workspace, "rules").values()
    assert list(sharc) == [
        "tfidf",
        "dense",
        "focusnet",
        "focus_no_rerank",
        "focus",
        "focus_trained",
    ]
    assert list(sharc["focus"]) == ["f1", "f5", "f20"]
    assert sharc["tfidf"]["f20"]["recall_at_1"] == sharc["focus"]["f20"]["recall_at_1"] == 1
    assert stories["focus"]["f5"]["n"] == stories["focus"]["f5"]["n_rules"] < len(RULES)
    assert stories["simple"]["f1"]["accuracy"] == stories["one_by_one"]["f5"]["accuracy"] == 1
    # This server gives no verdict on several rules at once.
    assert stories["simple"]["f5"]["unparsed"] == 1
    assert len(prompts) == 6 * 3


def test_repeated_texts_do_not_narrow_an_interval():
    ranks = pd.DataFrame({"rule": RULES[:20], "rank": range(1, 21)})
    once, repeated = (
        score_ranks(pd.concat([ranks] * n, ignore_index=True), confidence=0.95) for n in (1, 9)
    )
    assert [once[f"recall_at_{depth}"] for depth in (1, 5, 10, 30)] == [0.05, 0.25, 0.5, 1]
    assert (once["recall_at_10_ci_low"], once["recall_at_10_ci_high"]) == pytest.approx(
        (0.3, 0.7), abs=0.051
    )
    assert repeated == once | {"n": 180}
