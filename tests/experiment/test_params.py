import re
import subprocess
import sys

import pytest

from lscg.errors import LscgError
from pipeline.command import load_params
from pipeline.params.reading import required
from tests.support import ROOT, edit_params

GRID = {"sizes": [1], "sentences": 4, "temperature": 0.2}
MODEL = {"name": "tiny", "engine": "embedded", "max_tokens": 8}
PART = {
    "models": [MODEL | {"name": "google/flan-t5-small", "answer_mode": "constrained"}],
    "strategies": {"simple": GRID | {"sizes": [10]}},
}


def test_the_checkouts_params_are_valid_and_the_demo_covers_their_strategies(
    workspace, monkeypatch
):
    demo = load_params()
    monkeypatch.chdir(ROOT)
    assert load_params().word_checker.strategies.keys() <= demo.word_checker.strategies.keys()
    assert load_params().moderator.strategies.keys() <= demo.moderator.strategies.keys()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"train.epochs": 0}, r"train\.epochs: .*greater than 0, not 0"),
        ({"train.epochs": True}, r"train\.epochs: .*integer"),
        ({"train.learning_rate": float("nan")}, r"train\.learning_rate"),
        ({"rag": {"topk": 3}}, r"rag\.topk: unknown key \(did you mean top_k\?\)"),
        ({"sources.corpus": "mine.txt"}, r"sources\.corpus: there is no file 'mine\.txt'"),
        ({"sources.corpus": "commongen"}, r"did you mean data/origins/commongen\.yaml"),
        ({"pools.sizes": [1, 1]}, "repeats a size"),
        (
            {"word_checker.strategies.magic": GRID},
            "word_checker: strategies.magic: unknown strategy; choose from best_of_n",
        ),
        ({"word_checker.strategies.cot.sizes": [7]}, r"cot: sizes \[7\] not in pools\.sizes"),
        ({"word_checker.strategies.cot.sentences": 41}, r"more than holdout\.sentences"),
        ({"word_checker.prompts": "mine"}, "prompt folder mine does not exist"),
        ({"models.0.engine": "http"}, "needs a url"),
        ({"models.0.url": "http://127.0.0.1:1"}, "needs engine http"),
        ({"models.0.engine": "http", "models.0.url": "127.0.0.1:1"}, "not an address"),
        ({"models.0.engine": "http", "models.0.url": "http://a:b@127.0.0.1"}, "LSCG_API_KEY"),
        ({"models.0.engine": "sglang"}, "needs a server"),
        ({"models.0.server": {"context_length": 99}}, "server is for engine sglang"),
        ({"models.0.server": {"context_length": 99, "flags": ["--api-key=k"]}}, "no key here"),
        ({"models.0.server": {"context_length": 99, "flags": ["--host"]}}, "sets --host itself"),
        ({"models.0.engine": "vllm"}, r"embedded, http, sglang, or write plugins/engines/vllm\.py"),
        ({"filters": {"a; b": "dvc.yaml"}}, "a name has small letters"),
        ({"tasks": {"word-checker": {"file": "dvc.yaml"}}}, "that name is taken"),
        ({"word_checker.strategies.cot.seeds": 0}, r"cot\.seeds"),
        ({"schedule.timezone": "Rome"}, "not a time zone"),
        ({"moderator.strategies.cot": GRID}, r"moderator: strategies\.cot: .*verified"),
        ({"moderator.strategies.simple.sizes": [7]}, r"moderator.*\[7\] not in pools\.sizes"),
        ({"moderator.models": [MODEL, MODEL]}, r"moderator\.models: a name is repeated"),
        ({"moderator.prompts": "prompts"}, r"cot\.j2 replaces no prompt"),
        ({"late.unseen_share": 1}, r"late\.unseen_share"),
        ({"chat_models.paper_parts.verdicts": PART}, "both have the name verdicts"),
        ({"chat_models.paper_parts.again": PART}, "verdicts and again both have .*simple at 10"),
        ({"studies.search.network.temperature": []}, r"studies\.search\.network\.temperature"),
        ({"studies.extraction.filters": ["late", "late"]}, "repeats a value"),
        ({"judge.threshold": 80}, r"judge\.threshold: 80 is neither calibrated nor a number"),
        ({"judge.threshold": True}, r"judge\.threshold"),
        ({"judge.metric": "geval"}, "geval needs a url and max_tokens"),
        ({"judge.max_tokens": 9}, "are for metric geval"),
        ({"judge.pairs": "swords"}, r"did you mean data/origins/swords\.yaml"),
    ],
)
def test_a_wrong_parameter_is_named(workspace, changes, message):
    edit_params(workspace, changes)
    with pytest.raises(LscgError, match=message):
        load_params()


def test_yaml_is_read_as_dvc_reads_it(workspace):
    path = workspace / "params.yaml"
    path.write_text(path.read_text().replace("learning_rate: 0.001", "learning_rate: 1e-4"))
    assert load_params().train.learning_rate == 0.0001
    path.write_text(path.read_text() + "rag: {top_k: 1}\n")
    with pytest.raises(LscgError, match="duplicate key"):
        load_params()


def test_the_first_stage_reports_a_last_stages_mistake_without_a_traceback(workspace):
    edit_params(workspace, {"score.confidence": 95})
    command = [sys.executable, "-m", "pipeline.stages", "sources"]
    stage = subprocess.run(command, capture_output=True, text=True)
    assert stage.returncode == 2
    assert stage.stderr.startswith("error: in params.yaml:\n  score.confidence:")


def test_a_file_without_the_newer_sections_loads(workspace):
    path = workspace / "params.yaml"
    path.write_text(re.sub(r"(?m)^(late|studies):\n(  .*\n)+|  lemmas: .*\n", "", path.read_text()))
    assert load_params().sources.lemmas == 0
    with pytest.raises(LscgError, match="no section late: copy it"):
        required(load_params().late, "late")
