"""The whole pipeline on the sample corpus, through real DVC, Prefect, DuckDB and small models."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from lscg import WordFilter
from pipeline.workspace import upgrade
from tests.extending import assert_all_are_reported, follow_the_page
from tests.support import ROOT, edit_params, use_server

pytestmark = pytest.mark.slow

MODEL = "google/flan-t5-small"
STRATEGIES = ["simple", "cot", "best_of_n", "explicit", "rag", "focusnet", "one_by_one"]
MODERATORS = ["simple", "focusnet", "verified"]


def run(folder, *command, status=0):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    output = done.stdout + done.stderr
    assert done.returncode == status, output
    assert "Traceback" not in output
    return output


def add_pipeline(folder, name):
    """One that a workspace on the sample corpus lacks."""
    (folder / name).parent.mkdir(exist_ok=True)
    shutil.copy(ROOT / name, folder / name)
    upgrade(folder)


def repro(folder, *targets):
    return re.findall(r"Running stage '([\w@-]+)'", run(folder, "dvc", "repro", *targets))


def metrics(folder, name):
    return json.loads((folder / f"metrics/{name}.json").read_text())


def commit(folder):
    run(folder, "git", "config", "user.name", "test")
    run(folder, "git", "config", "user.email", "test@example.com")
    run(folder, "git", "add", ".")
    run(folder, "git", "commit", "--no-gpg-sign", "--message", "A run")


def stored(folder):
    with duckdb.connect(folder / "data/replies.duckdb") as connection:
        return connection.table("calls").order("key").df()


@pytest.fixture(scope="module")
def _one_prefect_server(prefect_url):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PREFECT_API_URL", prefect_url)
        yield


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, _one_prefect_server):
    folder = tmp_path_factory.mktemp("run")
    run(folder, "lscg", "init", ".")
    grid = {name: {"sizes": [1, 100], "sentences": 4, "temperature": 0.4} for name in STRATEGIES}
    changes = {"models.0.name": MODEL, "models.0.max_tokens": 8, "word_checker.strategies": grid}
    grid = {name: {"sizes": [100], "sentences": 4, "temperature": 0.4} for name in MODERATORS}
    changes |= {"moderator.strategies": grid, "moderator.models.0.max_tokens": 32}
    edit_params(folder, changes)
    assert repro(folder)[0] == "engines"
    commit(folder)
    return folder


@pytest.fixture
def folder(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "copy", symlinks=True)


def test_a_run_writes_every_metric_and_stores_every_call(first_run):
    data = metrics(first_run, "data")
    assert data["corpus"] == "file:data/sample/sentences.txt"
    assert (data["test_sentences"], data["leaked_test_sentences"]) == (40, 0)
    assert data["mislabelled_pools"] == 0
    for by_size in metrics(first_run, "filters").values():
        assert list(by_size) == ["f1", "f5", "f10", "f100"]
        # Chance is 0.3.
        assert by_size["f100"]["recall_at_30"] > 0.6
    cells = metrics(first_run, "word_checker")[MODEL]
    assert sorted(cells) == sorted(STRATEGIES)
    simple = cells["simple"]["f100"]
    assert (simple["n"], simple["unparsed"], simple["answer_mode"]) == (4, 0, "constrained")
    calls = stored(first_run).query("model.str.contains(@MODEL)")
    # Eight tokens are too few for some of the judges, though never for the verdict.
    assert cells["best_of_n"]["f100"]["truncated"] > simple["truncated"] == 0
    assert set(calls["repeat"]) == {0, 1, 2}
    assert (calls[["prompt_tokens", "completion_tokens", "latency_s"]] > 0).all(axis=None)
    summary = run(first_run, "python", "-m", "pipeline.commands.summary")
    assert f"{simple['accuracy']:.2f} ({simple['ci_low']:.2f}-" in summary


def test_a_run_moderates_and_judges(first_run):
    (judge,) = metrics(first_run, "judge").values()
    assert judge["auc"] > 0.9
    (cells,) = metrics(first_run, "moderator").values()
    assert sorted(cells) == sorted(MODERATORS)
    for name in MODERATORS:
        cell = cells[name]["f100"]
        assert (cell["n_invalid"], cell["n_valid"]) == (2, 2)
        assert cell["detected"] >= cell["infraction_free"] >= cell["semantically_valid"]
    verified = cells["verified"]["f100"]
    assert (verified["detected"], verified["true_negative"]) == (1, 1)
    assert 2 * verified["infraction_free"] + verified["n_masked"] + verified["n_failed"] == 2
    assert "verified, f100" in run(first_run, "python", "-m", "pipeline.commands.summary")
    examples = run(first_run, "python", "-m", "pipeline.moderator.examples")
    assert len(re.findall(r"\| (pass|miss): ", examples)) == 2


@pytest.mark.parametrize("strategy", ["cot", "rag", "focusnet"])
def test_the_model_sees_the_whole_pool_or_its_own_filters_shortlist(first_run, strategy):
    shown = pd.read_parquet(first_run / "data/pools/f100.parquet").set_index("id")["words"]
    if strategy != "cot":
        shortlists = pd.read_parquet(first_run / f"data/shortlists/{strategy}.parquet")
        shown = shortlists.query("size == 100").set_index("id")["kept"]
    trials = pd.read_parquet(first_run / "data/word_checker.parquet")
    asked = trials.query("strategy == @strategy and size == 100 and ending != 'empty_shortlist'")
    prompts = stored(first_run).set_index("key")["prompt"]
    assert len(asked) > 0
    for trial in asked.itertuples():
        assert f": {', '.join(shown[trial.id])}?" in prompts[trial.calls[0]]


def test_late_and_one_by_one_meet_their_baselines(first_run):
    late, baselines = metrics(first_run, "filters")["late"], metrics(first_run, "baselines")
    assert late["f100"]["recall_at_5"] > 0.9
    assert baselines["late_alone"]["f100"]["accuracy"] == late["f100"]["accuracy"] > 0.8
    assert baselines["string_checker"]["f100"]["accuracy"] == 1
    assert baselines["always_invalid"]["f100"]["accuracy"] == 0.5
    assert metrics(first_run, "late_unseen")["f100"]["recall_at_5"] > 0.8
    kept = pd.read_parquet(first_run / "data/shortlists/late.parquet")[["size", "id", "kept"]]
    trials = pd.read_parquet(first_run / "data/word_checker.parquet")
    trials = trials.query("strategy == 'one_by_one'").merge(kept)
    assert list(trials["calls"].map(len)) == list(trials["kept"].map(len)) != [0] * len(trials)


@pytest.mark.parametrize("name", ["late", "focusnet"])
def test_the_library_loads_a_trained_filter_and_keeps_the_stages_words(first_run, name):
    pools = pd.read_parquet(first_run / "data/pools/f100.parquet")
    kept = pd.read_parquet(first_run / f"data/shortlists/{name}.parquet").query("size == 100")
    cases = pools.merge(kept)
    for case in cases[cases["kept"].map(len) > 0].iloc[[0, 1]].itertuples():
        words = WordFilter(case.words, checkpoint=first_run / "models" / name)
        # The stage `embed` may round its vectors, which turns a few of FoCusNet's close calls.
        assert len(set(words.shortlist(case.sentence)) ^ set(case.kept)) <= len(case.kept) // 25


def test_a_run_writes_the_report_and_the_plots_without_running_the_studies(folder):
    page = (folder / "reports/report.html").read_text()
    assert page.count("has not been run") == 5
    assert "Does the sentence contain any of these words" in page
    plots = json.loads(run(folder, "dvc", "plots", "show", "--json"))
    assert "errors" not in plots
    points = [len(plot[0]["content"]["data"]["values"]) for plot in plots["data"].values()]
    assert sorted(points) == [5, 5, 2 * 10, 2 * len(STRATEGIES) + 6 * 4]


def test_the_studies_run_and_reach_the_report(folder):
    add_pipeline(folder, "studies/dvc.yaml")
    run(folder, "dvc", "repro", "studies/dvc.yaml")
    ablation = metrics(folder, "ablation")
    assert len(ablation) == 6
    assert ablation["string_checker"]["accuracy"] == 1
    # Chance is 0.5 and 0.05.
    assert ablation["default"]["accuracy"] > 0.6
    assert ablation["no_contrastive"]["specific_mri_5"] > 0.5
    assert metrics(folder, "search")["network"]["rank_1"]["learning_rate"] == "0.001"
    for cell in metrics(folder, "unchecked").values():
        assert cell["perfect_checker_accuracy"] == pytest.approx(1 - cell["valid_with_match"] / 2)
    cell = metrics(folder, "extraction")[MODEL]["late"]["f100"]
    assert cell["n"] == 6
    assert sum(cell["recall_distribution"].values()) == pytest.approx(1, abs=1e-3)
    late = metrics(folder, "small_models")[MODEL]["late"]["f100"]
    assert late["accuracy"] > 0.8
    assert late["doubtful_score"] <= late["sure_score"]
    assert repro(folder) == ["report"]
    assert "has not been run" not in (folder / "reports/report.html").read_text()


def test_the_study_of_chat_models_runs_and_reaches_the_report(folder):
    add_pipeline(folder, "studies/chat/dvc.yaml")
    run(folder, "dvc", "repro", "studies/chat/dvc.yaml")
    models = metrics(folder, "chat_models")
    assert {model: sorted(own) for model, own in models.items()} == {
        MODEL: ["late", "late_unseen", "paper_focusnet", "simple", "simple_unchecked"],
        "second": ["late", "simple"],
    }
    assert models[MODEL]["simple"]["f10"]["pools"] > 1
    assert "pools" not in models[MODEL]["late_unseen"]["f10"]
    assert metrics(folder, "paper_focusnet")["threshold"] == 0.5
    assert (
        metrics(folder, "chat_tests")["by_strategy"]["simple"]["f10"][f"{MODEL}, second"]["p"] == 1
    )
    (cells,) = metrics(folder, "chat_moderator").values()
    assert cells["focusnet"]["f10"]["n_invalid"] == 2
    rewriters = metrics(folder, "rewriters")
    assert [own["n"] for own in (*rewriters["models"].values(), rewriters["threshold"])] == [1, 2]
    assert repro(folder) == ["report"]
    page = (folder / "reports/report.html").read_text()
    assert all(text in page for text in ("late_unseen", "between models", "on shared pools"))


def test_word_checker_runs_on_shared_pools_with_their_shortlists(folder):
    grid = {"sizes": [100], "sentences": 10, "temperature": 0}
    changes = {"word_checker.strategies": {"one_by_one": grid, "simple_rag": dict(grid)}}
    edit_params(folder, {"word_checker.pools": "shared", **changes})
    assert repro(folder) == ["word_checker", "score", "report"]
    assert metrics(folder, "word_checker")[MODEL]["one_by_one"]["f100"]["pools"] == 5
    pools = pd.read_parquet(folder / "data/pools/shared/f100.parquet").set_index("id")["words"]
    prompts = stored(folder).set_index("key")["prompt"]
    trials = pd.read_parquet(folder / "data/word_checker.parquet").query("strategy == 'simple_rag'")
    for trial in trials.itertuples():
        shown = prompts[trial.calls[0]].splitlines()[0].partition(": ")[2].split(", ")
        assert len(set(shown) & set(pools[trial.id])) == 30
    assert "one_by_one, simple_rag" in (folder / "reports/report.html").read_text()


def test_a_second_run_does_nothing(first_run):
    assert "Data and pipelines are up to date" in run(first_run, "dvc", "repro")


def test_a_parameter_reruns_only_what_depends_on_it(folder):
    edit_params(folder, {"rag.top_k": 3})
    assert repro(folder) == [
        "rag",
        "shortlist@rag",
        "filter_metrics",
        "baselines",
        "word_checker",
        "score",
        "report",
    ]
    diff = json.loads(run(folder, "dvc", "metrics", "diff", "--json"))
    assert diff["metrics/filters.json"]["rag.f100.kept"] == {"old": 30, "new": 3, "diff": -27}
    assert {key.split(".")[1] for key in diff["metrics/word_checker.json"]} == {"rag"}


def test_a_new_scorer_repeats_no_call(folder):
    before = stored(folder)
    with (folder / "pipeline/tasks/verdicts.py").open("a") as scorer:
        scorer.write("\n\ndef parse_verdict(text):\n    return None\n")
    assert repro(folder, "score") == ["word_checker", "score"]
    assert metrics(folder, "word_checker")[MODEL]["simple"]["f1"]["unparsed"] == 1
    assert stored(folder).equals(before)


def test_a_filter_a_strategy_an_engine_and_two_tasks_of_one_file_each_reach_the_report(folder):
    follow_the_page(folder)
    grid = {"sizes": [10], "sentences": 4, "temperature": 0}
    edit_params(folder, {"word_checker.strategies.prefix": grid})
    stages = repro(folder)
    assert {"shortlist@prefix", "task@cases", "task@compose"} < set(stages)
    assert not {"embed", "train", "head", "late", "shortlist@late"} & set(stages)
    assert_all_are_reported(folder)
    assert "compose, coin: used_all" in run(folder, "python", "-m", "pipeline.commands.summary")

    edit_params(folder, {"filters": {}, "word_checker.strategies": {"cot": grid}})
    assert repro(folder, "filter_metrics") == ["filter_metrics"]
    assert "prefix" not in metrics(folder, "filters")


@pytest.mark.parametrize("how", ["--temp", "--queue"])
def test_an_experiment_in_a_copy_shares_the_store(folder, how):
    def new_calls():
        return [
            json.loads(own.read_text())["new_calls"]
            for own in sorted(folder.glob("data/runs/*/run.json"))
        ]

    before, runs = len(stored(folder)), len(new_calls())
    more = "word_checker.strategies.simple.sentences=5"
    run(folder, "dvc", "exp", "run", how, "--set-param", more, "--name", "more", "score")
    if how == "--queue":
        run(folder, "dvc", "exp", "run", "--run-all")
    # One more sentence at each of two sizes.
    assert (new_calls()[runs:], len(stored(folder))) == ([2], before + 2)
    diff = json.loads(run(folder, "dvc", "metrics", "diff", "HEAD", "more", "--json"))
    assert diff["metrics/word_checker.json"][f"{MODEL}.simple.f1.n"]["new"] == 5


def test_a_colleague_pulls_the_replies_and_makes_no_call(folder, tmp_path):
    # As in a checkout, the studies have a lock file, and were never run here.
    for name in (
        "studies/dvc.yaml",
        "studies/dvc.lock",
        "studies/rules/dvc.yaml",
        "studies/rules/dvc.lock",
    ):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    assert repro(folder) == ["report"]
    run(folder, "dvc", "remote", "add", "--default", "shared", tmp_path / "remote")
    commit(folder)
    assert "WARNING" not in run(folder, "dvc", "push")

    run(tmp_path, "git", "clone", folder, colleague := tmp_path / "colleague")
    run(colleague, "dvc", "pull")
    assert repro(colleague) == []
    asking = ["judge", "word_checker", "moderator", "moderator_judge", "report"]
    assert repro(colleague, "--force", "--single-item", *asking) == asking
    assert stored(colleague).equals(stored(folder))
    assert (colleague / "reports/report.html").read_text() == (
        folder / "reports/report.html"
    ).read_text()
    assert run(colleague, "git", "status", "--porcelain") == ""


def test_lscg_run_scores_the_moderator_as_dvc_does_and_from_its_calls(folder):
    before = stored(folder)
    output = run(
        folder, "lscg", "run", "language-moderator", "--strategy=focusnet", "--format=jsonl"
    )
    (cell,) = (json.loads(line) for line in output.splitlines() if line.startswith("{"))
    assert cell.items() > metrics(folder, "moderator")[cell["model"]]["focusnet"]["f100"].items()
    assert stored(folder).equals(before)


def test_clean_runs_agree_byte_for_byte_and_follow_the_corpus(first_run, workspace):
    assert repro(workspace, "audit") != []
    files = sorted(path.relative_to(workspace) for path in workspace.glob("data/**/*.parquet"))
    assert len(files) == 14
    for file in files:
        assert (workspace / file).read_bytes() == (first_run / file).read_bytes(), file
    with (workspace / "data/sample/sentences.txt").open("a") as corpus:
        corpus.write("A heron stalks minnows.\n")
    assert repro(workspace, "sources") == ["sources"]


def test_an_unreachable_server_stops_the_run_before_any_work(workspace, dead_url):
    use_server(workspace, dead_url)
    output = run(workspace, "dvc", "repro", status=255)
    assert f"error: cannot reach an LLM server at {dead_url}" in output
    assert not (workspace / "data/sources").exists()


def test_a_plan_counts_only_what_the_store_lacks(folder):
    simple = {"sizes": [100], "sentences": 4, "temperature": 0.4}
    changes = {"word_checker.strategies.simple.sentences": 7}
    edit_params(folder, changes | {"moderator.strategies": {"simple": simple}})
    output = run(folder, "lscg", "plan")
    assert re.search(rf"(?m)^word-checker +{MODEL} +\d+ +6 +[1-9][\d,]+ +48$", output)
    assert re.search(r"(?m)^language-moderator +\S+ +4 +0 +0 +0$", output)
    assert "WARNING" not in output
