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

from flows.schedule import cron_of
from lscg.errors import LscgError
from pipeline.params import Schedule
from pipeline.servers.processes import free_port
from pipeline.store.runs import read_run, run_files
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
    (folder / "cases.csv").write_text("text,constraints,label\nA dog.,dog,1\n")
    edit_params(folder, {"tasks": {"my_cases": {"file": "cases.csv"}}})
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.delenv("PREFECT_HOME", raising=False)
        patch.setenv("PREFECT_RUNNER_POLL_FREQUENCY", "1")
        Path("dvc.yaml").write_text(PIPELINE)
        Path("metrics/moderator.json").write_text("{}")
        score_next(0.9)
        run(sys.executable, "-m", "dvc", "repro")
        run("git", "add", ".")
        author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        run("git", *author, "commit", "--no-gpg-sign", "--message", "First run")
        api = Api(free_port())
        with started([sys.executable, "-m", "lscg", "serve", "--port", str(api.port)]) as served:
            wait_for(lambda: len(api.deployments()) == 4 or served.poll() is not None, every=0.5)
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
    assert list(form) == ["models", "strategies", "sizes", "sentences", "url", "seeds"]
    assert "Empty for all" in form["models"]["description"]
    (schedule,) = api.deployments()["dvc_repro"]["schedules"]
    assert (schedule["schedule"]["cron"], schedule["active"]) == ("30 3 1 1 *", True)
    assert schedule["schedule"]["timezone"] == "Asia/Tokyo"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost:{}"}, 200),
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "http://127.0.0.1:1", "Content-Type": "text/plain"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "example.com:{}"}, 400),
    ],
)
def test_only_its_own_pages_may_ask_it_anything(api, headers, status):
    headers = {name: value.format(api.port) for name, value in headers.items()}
    response = httpx.post(
        f"http://127.0.0.1:{api.port}/api/deployments/count", headers=headers, json={}
    )
    assert response.status_code == status
    assert ("access-control-allow-origin" in response.headers) == (status == 200)


@pytest.mark.parametrize(
    "cron", ["nightly", "0 25 * * *", "0 2 * * 5L", "0 2 LW * *", "0 2 30 2 *"]
)
def test_a_cron_line_that_prefect_cannot_run_is_refused(cron):
    with pytest.raises(LscgError, match=r"schedule\.cron: .* is not minute, hour"):
        cron_of(Schedule(cron=cron, margin=0))
    assert cron_of(Schedule(cron="0 2 * * MON-SUN", margin=0)).cron == "0 2 * * MON-SUN"


def test_missed_nights_become_one_run_named_in_the_schedules_zone(api):
    # While a run is at work, as after a crash, they all wait.
    with Backend(latency_s=3).serving(Path()):
        busy = api.submit("own_my_cases")
        wait_for(lambda: any(read_run(file).task == "my_cases" for file in run_files()))
        path = f"deployments/{api.deployments()['dvc_repro']['id']}/create_flow_run"
        states = [
            {"type": "SCHEDULED", "state_details": {"scheduled_time": f"2020-01-0{day}T18:30:00Z"}}
            for day in (1, 2, 3)
        ]
        nights = [
            api.post(path, {"state": own, "tags": ["auto-scheduled"]})["id"] for own in states
        ]
        assert api.ended(busy)["state_type"] == "COMPLETED"
    assert api.artifact(busy, "my-cases-results")[0]["n"] == 1
    first = api.ended(nights[0])
    assert (first["state_type"], first["name"]) == ("COMPLETED", "dvc repro 2020-01-02 03:30")
    later = api.post("flow_runs/filter", {"flow_runs": {"id": {"any_": nights[1:]}}})
    assert [own["state_name"] for own in later] == ["Skipped"] * 2


def test_a_dead_runs_lock_holds_nothing_up_when_another_process_has_its_id(api):
    holder = {"pid": os.getpid(), "cmd": "/bin/dvc repro"}
    Path(".dvc/tmp/rwlock").write_text(
        json.dumps({"write": {"metrics": holder}, "read": {"next.json": [holder]}})
    )
    score_next(0.95)
    assert api.ended(api.submit("dvc_repro"))["state_type"] == "COMPLETED"
    assert "0.95" in Path("metrics/word_checker.json").read_text()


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
