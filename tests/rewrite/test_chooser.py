import json

import pytest

from lscg.rewrite import chooser, models
from lscg.rewrite.rewriter import Rewriter
from tests.rewrite.fakes import thesaurus_server
from tests.support import ROOT

pytestmark = pytest.mark.slow


def test_candidates_rank_by_meaning_and_fluency():
    source = "A big dog runs across the road."
    words = ("large", "brown", "tiny", "largely")
    same, other, opposite, ungrammatical = chooser.Chooser().scores(
        [(source, source.replace("big", word)) for word in words]
    )
    assert same >= chooser.Chooser.good > max(other, ungrammatical)
    assert opposite < chooser.Chooser.passable


def test_the_default_threshold_is_the_one_that_was_measured():
    measured = json.loads((ROOT / "metrics/rewriters.json").read_text())
    assert measured["threshold"]["min_score"] == chooser.Chooser.trusted


def test_a_servers_antonym_is_masked():
    with thesaurus_server({"big": "tiny", "sick": "ill"}) as url:
        result = Rewriter(["big", "sick"], llm=url).rewrite("The house is big. She is sick.")
    assert result.text == "The house is \u2588\u2588\u2588. She is ill."


def test_a_chooser_that_cannot_load_is_replaced_with_a_warning(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(chooser, "_ENTAILMENT_MODEL", str(tmp_path))
    with thesaurus_server({"big": "large"}) as url:
        assert Rewriter(["big"], llm=url).rewrite("So big.").text == "So large."
    assert str(tmp_path) in caplog.text


def test_the_embedded_engine_is_the_default(monkeypatch):
    monkeypatch.setattr(models, "DEFAULT_MODEL", "HuggingFaceTB/SmolLM2-135M-Instruct")
    result = Rewriter(["big"]).rewrite("- They live in a **big** house.\n")
    assert result.status == "rewritten"
    assert result.text.startswith("- They live in a")
    assert "big" not in result.text.split("**")
