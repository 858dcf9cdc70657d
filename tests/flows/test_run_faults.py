"""The real flow, as its stage runs it, while the machine around it goes wrong."""

import os
import random
import resource
import signal
import sys
import threading
import time
from pathlib import Path

import duckdb
import httpx
import psutil
import pytest

from lscg.cli import main
from pipeline import paths
from pipeline.store.runs import read_run, run_files
from pipeline.workspace import create_workspace
from tests.flows import harness
from tests.flows.harness import CALLS, FLOW, MODEL, ROWS, Backend, run, started, wait_for
from tests.support import chat_server, edit_params

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("prefect")]

KEY = "sk-0123456789-secret"


@pytest.fixture(scope="module")
def clean(tmp_path_factory, prefect_url):
    folder = tmp_path_factory.mktemp("clean")
    create_workspace(folder)
    harness.prepare(folder)
    with pytest.MonkeyPatch.context() as patch, Backend().serving(folder):
        patch.chdir(folder)
        patch.setenv("PREFECT_API_URL", prefect_url)
        run(*FLOW)
        trials, stored = harness.trials(), harness.stored()
    assert (len(trials), len(stored)) == (ROWS, CALLS)
    return trials, stored


def assert_clean(clean):
    assert harness.trials().equals(clean[0])
    assert harness.stored() == clean[1]


def statuses():
    return [run.status for run in sorted(map(read_run, run_files()), key=lambda r: r.started_at)]


class Stalling(Backend):
    """Answers nothing from shortly before the run's end until it is released."""

    def __init__(self, drops=False):
        super().__init__(self._stall)
        self.drops = drops
        self.stalled, self.released = threading.Event(), threading.Event()

    def _stall(self, handler, _):
        if self.answered.total() >= CALLS - 9 and not self.released.is_set():
            self.stalled.set()
            self.released.wait(240)
            return self.drops
        return False


def test_kills_at_random_moments_lose_and_double_nothing(grid, clean):
    chance, kills = random.Random(13), 0
    with Backend(latency_s=0.05).serving(grid) as backend:
        while len(backend.answered) < CALLS:
            target = min(CALLS, len(backend.answered) + chance.randint(5, 30))
            with started():
                wait_for(lambda: len(backend.answered) >= target, every=0.002)
                time.sleep(chance.uniform(0, 0.05))
            kills += 1
        run(*FLOW)
    assert_clean(clean)
    assert backend.attempts.total() <= CALLS + kills * MODEL["concurrency"]
    assert statuses()[0] == "killed"


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize(
    ("stop", "status", "recorded"),
    [
        (signal.SIGKILL, -9, "killed"),
        (signal.SIGINT, 130, "interrupted"),
        (signal.SIGTERM, 130, "interrupted"),
    ],
)
def test_a_stopped_run_leaves_no_process_and_repeats_no_finished_call(
    grid, clean, monkeypatch, stop, status, recorded
):
    backend = Stalling(drops=True)
    with backend.serving(grid, concurrency=1):
        with monkeypatch.context() as patch:
            # The run starts a Prefect server of its own. SIGTERM takes the same path as Ctrl-C.
            if stop != signal.SIGTERM:
                patch.delenv("PREFECT_API_URL")
            with started() as flow:
                assert backend.stalled.wait(240)
                children = psutil.Process(flow.pid).children(recursive=True)
                # To the whole group, as a terminal does, and with a request unanswered.
                os.killpg(flow.pid, stop)
                assert flow.wait(120) == status
        backend.released.set()
        assert bool(children) == (stop != signal.SIGTERM)
        wait_for(lambda: not any(map(harness.is_running, children)), 60)
        run(*FLOW)
    assert set(backend.answered.values()) == {1}
    assert_clean(clean)
    assert statuses() == [recorded, "completed"]


def test_a_run_outlasts_a_restart_of_its_server(grid, clean):
    backend = Stalling(drops=True)
    with chat_server(backend) as url:
        pass
    harness.attach(grid, url)
    port = httpx.URL(url).port
    with started() as flow:
        with chat_server(backend, port=port):
            assert backend.stalled.wait(240)
        backend.released.set()
        time.sleep(2)
        with chat_server(backend, port=port):
            assert flow.wait(240) == 0
    assert_clean(clean)


def test_a_run_outlasts_its_prefect_server(grid, clean, monkeypatch):
    monkeypatch.delenv("PREFECT_API_URL")
    monkeypatch.setenv("PREFECT_CLIENT_MAX_RETRIES", "0")
    backend = Stalling()
    with backend.serving(grid), started() as flow:
        assert backend.stalled.wait(240)
        for process in psutil.Process(flow.pid).children(recursive=True):
            process.kill()
        backend.released.set()
        assert flow.wait(120) == 0
    assert "The results are written all the same" in Path("log").read_text()
    assert_clean(clean)


def test_a_full_disk_is_named_and_loses_nothing(grid, clean):
    backend = Stalling()
    with backend.serving(grid, concurrency=1):
        with started() as flow:
            assert backend.stalled.wait(240)
            # The kernel now cuts the journal off inside a line, and lets no larger file grow.
            room = paths.STORE.with_suffix(".journal").stat().st_size + 2000
            resource.prlimit(flow.pid, resource.RLIMIT_FSIZE, (room, room))
            backend.released.set()
            assert flow.wait(240) == 2
        assert "cannot write to the reply store" in Path("log").read_text().splitlines()[-1]
        assert not paths.TRIALS.exists()
        run(*FLOW)
    assert backend.answered.total() == CALLS + 1
    assert_clean(clean)


class StallingOnce(Stalling):
    """Holds back one call of the second cell, which would otherwise overtake the first."""

    def __init__(self):
        super().__init__()
        self.fault = None

    def __call__(self, handler, body):
        prompt = body["messages"][-1]["content"]
        if "has 7 bones" in prompt and "Reply with True or False" in prompt:
            self.stalled.set()
            self.released.wait(240)
        super().__call__(handler, body)


def test_while_a_run_writes_readers_are_welcome(grid, clean, capsys):
    backend = StallingOnce()
    with backend.serving(grid), started() as flow:
        assert backend.stalled.wait(240)
        wait_for(
            lambda: main(["results", "list"]) == 0 and " running  1/2 " in capsys.readouterr().out,
            seconds=60,
            every=0.5,
        )
        assert main(["results", "show", "--id", "3"]) == 0
        shown = capsys.readouterr().out
        assert "The dog has 3 bones." in shown.partition("call 1, prompt")[2]
        assert clean[0]["reply"][3] in shown
        with duckdb.connect(paths.STORE, read_only=True):
            backend.released.set()
            assert flow.wait(240) == 0
    assert "New replies are safe in" in Path("log").read_text()
    with Backend().serving(grid) as later:
        run(*FLOW)
    assert not later.attempts
    assert_clean(clean)


def test_a_second_run_waits_its_turn_and_repeats_no_call(grid, clean):
    backend = Stalling()
    with backend.serving(grid), started() as first:
        assert backend.stalled.wait(240)
        with started(log="second") as second:
            wait_for(lambda: "waiting for the run" in Path("second").read_text())
            backend.released.set()
            assert (first.wait(240), second.wait(240)) == (0, 0)
    assert set(backend.answered.values()) == {1}
    assert_clean(clean)


def test_a_failing_model_fails_the_stage_after_the_others_and_shows_no_key(
    grid, prefect, monkeypatch
):
    def refuse(handler, _):
        handler.send(401, {"error": f"unknown key {handler.headers['Authorization']}"})

    monkeypatch.setenv("LSCG_API_KEY", KEY)
    Path("dvc.yaml").write_text(
        f"stages:\n  ask:\n    cmd: {' '.join(FLOW)}\n    params: [models]\n"
        f"    outs: [{paths.TRIALS}]\n"
    )
    repro = (sys.executable, "-m", "dvc", "repro")
    with chat_server(refuse) as refusing, chat_server(Backend()) as url:
        base = MODEL | {"engine": "http", "url": url}
        edit_params(grid, {"models": [base | {"name": "absent"}, base]})
        output = run(*repro, status=255)
        assert "the grid is incomplete, with 2 of 4 cells done. absent: " in output
        assert "does not serve 'absent'; it has tiny" in output
        assert (paths.TRIALS.exists(), len(harness.stored())) == (False, CALLS)
        harness.attach(grid, refusing, max_tokens=9)
        output += run(*FLOW, status=2)
        assert "refused the API key" in output
        harness.attach(grid, url)
        output += run(*repro)
    assert statuses() == ["failed", "failed", "completed"]
    published = {
        kind: httpx.post(f"{prefect}/{kind}/filter", json={}).text
        for kind in ("flow_runs", "artifacts", "logs")
    }
    assert "tiny: best_of_n, simple" in published["flow_runs"]
    assert all(key in published["artifacts"] for key in ("checker-results", "2 of 2 cells"))
    assert KEY not in output + "".join(published.values())
    assert Path("dvc.lock").exists()
    files = [file for file in grid.rglob("*") if file.is_file()]
    assert [file for file in files if KEY.encode() in file.read_bytes()] == []
