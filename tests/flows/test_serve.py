"""`lscg serve`, with a real Prefect server and real DVC, on a pipeline of two quick stages."""

import json
import os
import subprocess
import sys
from datetime import datetime
from pathlib import Path

import httpx
import psutil
import pytest

from pipeline.servers.processes import free_port
from pipeline.workspace import create_project
from tests.flows import harness
from tests.flows.harness import Backend, run, started, wait_for
from tests.support import edit_params

pytestmark = pytest.mark.slow

PIPELINE = """
stages:
  pools:
    cmd: "true"
    deps: [data/pools]
  score:
    cmd: cp next.json metrics/word_checker.json
    deps: [next.json]
    metrics: [metrics/word_checker.json: {cache: false}]
"""


def score_next(accuracy):
    cell = dict.fromkeys(("n", "ci_low", "ci_high", "precision", "recall", "unparsed"), 1)
    Path("next.json").write_text(json.dumps({"m": {"cot": {"f5": cell | {"accuracy": accuracy}}}}))


class Api:
    def __init__(self, port):
        self.port = port

    def post(self, path, body):
        def answer():
            url = f"http://127.0.0.1:{self.port}/api/{path}"
            response = httpx.post(url, json=body, timeout=60)
            # Its database is busy. Prefect's own client tries again too.
            return response.status_code != 503 and response

        return wait_for(answer, every=0.2).raise_for_status().json()

    def deployments(self):
        try:
            found = self.post("deployments/filter", {})
        except httpx.TransportError:
            return {}
        return {deployment["entrypoint"].split(".")[-1]: deployment for deployment in found}

    def submit(self, name, **parameters):
        path = f"deployments/{self.deployments()[name]['id']}/create_flow_run"
        return self.post(path, {"parameters": parameters})["id"]

    def ended(self, run_id):
        wanted = {"id": {"any_": [run_id]}, "end_time": {"is_null_": False}}
        return wait_for(lambda: self.post("flow_runs/filter", {"flow_runs": wanted}), every=0.5)[0]

    def artifact(self, run_id, key):
        wanted = {"flow_run_id": {"any_": [run_id]}, "key": {"any_": [key]}}
        (found,) = self.post("artifacts/filter", {"artifacts": wanted})
        return json.loads(found["data"]) if found["type"] == "table" else found["data"]


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    create_project(folder, sample=True)
    harness.prepare(folder)
    edit_params(
        folder, {"schedule": {"cron": "30 3 1 1 *", "timezone": "Asia/Tokyo", "margin": 0.1}}
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.delenv("PREFECT_HOME", raising=False)
        patch.setenv("PREFECT_RUNNER_POLL_FREQUENCY", "1")
        Path("dvc.yaml").write_text(PIPELINE)
        Path("metrics").mkdir()
        Path("metrics/moderator.json").write_text("{}")
        score_next(0.9)
        run(sys.executable, "-m", "dvc", "repro")
        run("git", "add", ".")
        author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        run("git", *author, "commit", "--no-gpg-sign", "--message", "First run")
        api = Api(free_port())
        with started([sys.executable, "-m", "lscg", "serve", "--port", str(api.port)]) as served:
            wait_for(lambda: len(api.deployments()) == 3 or served.poll() is not None, every=0.5)
            children = psutil.Process(served.pid).children(recursive=True)
            api.listening = {
                connection.laddr.ip
                for child in children
                for connection in child.net_connections()
                if connection.status == psutil.CONN_LISTEN
            }
            api.served = psutil.Process(served.pid)
            yield api
            served.terminate()
            served.wait(120)


def test_it_listens_on_loopback_and_schedules_by_params(api):
    assert api.listening == {"127.0.0.1"}
    form = api.deployments()["word_checker"]["parameter_openapi_schema"]["properties"]
    assert list(form) == ["models", "strategies", "sizes", "sentences", "url"]
    assert "Empty for all" in form["models"]["description"]
    (schedule,) = api.deployments()["dvc_repro"]["schedules"]
    assert (schedule["schedule"]["cron"], schedule["active"]) == ("30 3 1 1 *", True)
    assert schedule["schedule"]["timezone"] == "Asia/Tokyo"


def test_overlapping_runs_queue_and_a_drop_beyond_the_margin_fails(api):
    score_next(0.7)
    runs = [api.submit("dvc_repro"), api.submit("dvc_repro", margin=0.2)]
    strict, lenient = map(api.ended, runs)
    assert (strict["state_type"], lenient["state_type"]) == ("FAILED", "COMPLETED")
    assert "m.cot.f5.accuracy, from 0.9 to 0.7" in strict["state"]["message"]
    for run_id, dropped in zip(runs, (True, False), strict=True):
        (change,) = api.artifact(run_id, "metrics-diff")
        assert (change["change"], change["dropped"]) == (-0.2, dropped)
    assert api.artifact(runs[0], "word-checker-metrics")[0]["accuracy"] == 0.7
    first, second = sorted((strict, lenient), key=lambda flow_run: flow_run["start_time"])
    assert datetime.fromisoformat(first["end_time"]) < datetime.fromisoformat(second["start_time"])


def test_a_run_waits_for_a_users_own_repro_and_fails_when_its_stage_does(api):
    # The words of a harmless warning, which must not pass for the cause.
    warning = "WARNING: another run or program has it open"
    Path("slow.sh").write_text(f"touch begun; sleep $PAUSE || (echo {warning}; exit 1)")
    Path("dvc.yaml").write_text(PIPELINE + "  slow:\n    cmd: sh slow.sh\n")
    with subprocess.Popen(
        [sys.executable, "-m", "dvc", "repro"], env=os.environ | {"PAUSE": "8"}
    ) as own:
        wait_for(Path("begun").exists)
        run_id = api.submit("dvc_repro")
        assert own.wait(120) == 0
    ended = api.ended(run_id)
    Path("dvc.yaml").write_text(PIPELINE)
    assert "failed to reproduce 'slow'" in ended["state"]["message"]


def test_a_run_takes_its_grid_from_the_form(api):
    with Backend().serving(Path()) as backend:
        run_id = api.submit("word_checker", strategies=["simple"], sentences=4)
        ended = api.ended(run_id)
    assert (ended["state_type"], ended["name"]) == ("COMPLETED", "tiny: simple")
    (row,) = api.artifact(run_id, "word-checker-results")
    assert (row["strategy"], row["n"], backend.answered.total()) == ("simple", 4, 4)
    assert api.artifact(run_id, "word-checker-progress") == 100


def test_cancelling_a_run_stops_its_server(api):
    harness.fake_sglang(Path(), "slow")
    run_id = api.submit("word_checker")
    wait_for(harness.server_starts)
    api.post(f"flow_runs/{run_id}/set_state", {"state": {"type": "CANCELLING"}})
    assert api.ended(run_id)["state_type"] == "CANCELLED"
    wait_for(harness.servers_have_stopped, 60)


@pytest.mark.long
def test_killing_the_command_leaves_no_process(api):
    starts = len(harness.server_starts())
    harness.fake_sglang(Path(), "slow")
    api.submit("word_checker")
    wait_for(lambda: len(harness.server_starts()) > starts)
    children = api.served.children(recursive=True)
    log = Path("log").read_text()
    api.served.kill()
    wait_for(lambda: not any(map(harness.is_running, children)), 90)
    # The orphans rightly complain that their server has gone.
    Path("log").write_text(log)
