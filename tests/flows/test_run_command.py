"""`lscg run`, with real DVC and Prefect, against a server whose replies follow from the request."""

import json
import re
import subprocess
import sys
from pathlib import Path
from statistics import fmean, stdev

import pytest

from pipeline.store.runs import read_run, run_files
from pipeline.workspace import create_project
from tests.flows.harness import MODEL, Backend, run
from tests.support import chat_server, edit_params

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("prefect")]

LSCG_RUN = (sys.executable, "-m", "lscg", "run")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    create_project(folder := tmp_path_factory.mktemp("run"), sample=True)
    return folder


@pytest.fixture
def server(folder, monkeypatch):
    monkeypatch.chdir(folder)
    before = Path("params.yaml").read_text()
    with chat_server(backend := Backend()) as backend.url:
        yield backend
    Path("params.yaml").write_text(before)


def printed(*arguments):
    done = subprocess.run([*LSCG_RUN, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def last_run():
    return max(map(read_run, run_files()), key=lambda own: own.started_at)


def test_it_builds_only_the_pools_and_dvc_then_repeats_no_call(server):
    cell = ("--strategy", "simple,cot", "--sizes", "10", "--sentences", "8")
    header, simple, cot = printed("word-checker", "--llm", server.url, *cell)
    assert header.split()[:5] == ["model", "strategy", "size", "n", "accuracy"]
    assert re.match(r"tiny +simple +10 +8 +0\.\d+ \(0\.\d+-0\.\d+\) ", simple)
    assert cot.split()[1] == "cot"
    assert sorted(own.name for own in Path("data").glob("*.parquet")) == ["holdout.parquet"]
    assert not Path("models").exists()

    calls = server.answered.total()
    grid = {"sizes": [10], "sentences": 8}
    strategies = {"simple": grid | {"temperature": 0.2}, "cot": grid | {"temperature": 0.4}}
    model = {"models.0.name": "tiny", "models.0.engine": "http", "models.0.url": server.url}
    edit_params(Path(), {"word_checker.strategies": strategies, **model})
    # DVC wants every dependency to exist, though these cells read no filter.
    Path("data/shortlists").mkdir()
    Path("models/late").mkdir(parents=True)
    Path("data/doubts.parquet").touch()
    run(sys.executable, "-m", "dvc", "repro", "--single-item", "engines", "word_checker", "score")
    accuracy = json.loads(Path("metrics/word_checker.json").read_text())["tiny"]["simple"]["f10"][
        "accuracy"
    ]
    assert (server.answered.total(), float(simple.split()[4])) == (calls, accuracy)


def test_seeds_give_a_mean_and_a_spread_and_the_record_says_what_ran(server):
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    run("git", "add", "params.yaml")
    run("git", *author, "commit", "--no-gpg-sign", "--message", "Settings")
    cell = ("--strategy=simple", "--sizes=5", "--sentences=20", "--seeds=3", "--format=jsonl")
    (line,) = printed("word_checker", "--model=tiny", "--llm", server.url, *cell)
    figures, record = json.loads(line), last_run()
    samples = record.samples(0)
    each = (samples["verdict"] == samples["invalid"]).groupby(samples["seed"]).mean()
    assert (list(each.index), server.answered.total()) == ([13, 14, 15], 60)
    assert (figures["n"], figures["seeds"], figures["accuracy_min"]) == (20, 3, each.min())
    assert figures["accuracy"] == pytest.approx(fmean(each), abs=1e-4)
    assert figures["accuracy_std"] == pytest.approx(stdev(each), abs=1e-4) != 0
    # As wide as for 20 sentences, and not as for 60.
    assert figures["ci_high"] - figures["ci_low"] > 0.35

    assert (record.seed, record.commit) == (13, run("git", "rev-parse", "HEAD").strip())
    assert (record.strategies["simple"]["seeds"], record.models[0]["url"]) == (3, server.url)
    assert record.params["rag"] == {"top_k": 30}


def test_it_logs_the_entry_of_a_model_whose_settings_were_changed(server):
    edit_params(Path(), {"models": [MODEL | {"engine": "http", "url": server.url}]})
    cell = ("word-checker", "--strategy", "simple", "--sizes", "1", "--sentences", "2")
    assert "models need" not in run(*LSCG_RUN, *cell)
    assert re.search(r'models need: .*"max_tokens": 9', run(*LSCG_RUN, *cell, "--max-tokens", "9"))


def test_two_entries_of_one_model_keep_their_own_key_fields_and_replies(server, monkeypatch):
    monkeypatch.setenv("LSCG_API_KEY", "usual")
    monkeypatch.setenv("OWN_KEY", "own")
    seen = set()

    def respond(handler, body):
        if "seed" in body:
            return handler.send(400, {"error": {"message": "Unknown parameter: seed"}})
        thinks = body["chat_template_kwargs"]["enable_thinking"]
        seen.add((thinks, handler.headers["Authorization"], body["top_p"]))
        return server(handler, body | {"seed": 0})

    with chat_server(respond) as url:
        entry = MODEL | {"engine": "http", "url": url}
        slow = entry | {"alias": "slow", "thinking": True, "api_key_variable": "OWN_KEY"}
        quick = entry | {"alias": "quick", "thinking": False, "api_key_variable": None}
        edit_params(Path(), {"models": [slow, quick]})
        cell = ("--strategy=simple", "--sizes=10", "--sentences=3", '--request={"top_p": 0.5}')
        lines = printed("word-checker", *cell, "--format=jsonl")
    assert [json.loads(line)["model"] for line in lines] == ["slow", "quick"]
    assert seen == {(True, "Bearer own", 0.5), (False, None, 0.5)}
    assert last_run().new_calls == 6
    assert list(last_run().changed_fields.values()) == [{"seed": None}] * 2


def test_a_file_of_cases_is_a_task(server):
    Path("My cases.csv").write_text("text,constraints,label\nA dog.,dog; owl,1\nA cat.,elk,0\n")
    (line,) = printed("My cases.csv", "--llm", server.url, "--format=jsonl")
    assert json.loads(line).items() > {"task": "my-cases", "size": 2, "n": 2}.items()
    assert any("dog, owl?" in body for body in server.answered)


def test_a_bad_file_of_cases_is_named_before_a_filter_is_trained(server):
    Path("bad.csv").write_text("text,constraints,label\nA dog.,dog,perhaps\n")
    output = run(*LSCG_RUN, "bad.csv", "--strategy=late", "--llm", server.url, status=2)
    assert ("perhaps" in output, "stage" in output) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["words"], "there is no task or file 'words'; the tasks are word-checker"),
        (["word-checker", "--strategy=magic"], "magic: unknown strategy; choose from"),
        (["word-checker", "--sizes=7"], "sizes [7] not in pools.sizes"),
        (["word-checker", "--model=other"], "does not serve 'other'; it has tiny"),
    ],
)
def test_a_mistake_is_named_before_anything_is_built(server, arguments, message):
    output = run(*LSCG_RUN, *arguments, "--llm", server.url, status=2)
    assert (message in output, "stage" in output) == (True, False)


def test_shared_pools_come_first_in_the_prompts_and_are_counted(server):
    # A size that only the ordinary pools have.
    edit_params(Path(), {"word_checker.strategies.cot.sizes": [5]})
    cell = ("--strategy=simple", "--sizes=100", "--sentences=40", "--pools=shared")
    (line,) = printed("word-checker", "--model=tiny", "--llm", server.url, *cell, "--format=jsonl")
    prompts = [json.loads(body)["messages"][-1]["content"] for body in server.answered]
    first_lines = {prompt.splitlines()[0] for prompt in prompts}
    assert (len(prompts), len(first_lines), json.loads(line)["pools"]) == (40, 5, 5)
    assert last_run().params["word_checker"]["pools"] == "shared"
    assert "--pools is for word-checker" in run(*LSCG_RUN, "moderator", *cell, status=2)
