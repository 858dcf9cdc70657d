"""The real SGLang server, dying."""

from pathlib import Path

import httpx
import psutil
import pytest

from lscg.llm.http import HttpEngine
from lscg.llm.protocol import Request
from pipeline import paths
from tests.flows import harness
from tests.sglang.servers import MODEL, router, worker
from tests.support import edit_params

pytestmark = pytest.mark.sglang

SETTINGS = {"name": MODEL, "answer_mode": "constrained", "max_tokens": 4}


def test_a_server_that_dies_at_start_shows_its_log(workspace):
    harness.prepare(workspace)
    model = SETTINGS | {"engine": "sglang", "server": {"context_length": 1_000_000}}
    edit_params(workspace, {"models": [model]})
    output = harness.run(*harness.FLOW, status=2)
    assert "ended as it started" in output
    assert "greater than the derived context_length" in output


def test_a_run_through_the_router_outlives_one_of_two_workers(workspace, url):
    def served_by(log):
        return log.read_text().count("POST /v1/chat/completions")

    harness.prepare(workspace)
    log = workspace / "worker.log"
    with worker(log) as (doomed_url, doomed), router([url, doomed_url], Path("router.log")) as both:
        harness.wait_for(lambda: httpx.get(f"{both}/readiness").json()["healthy_workers"] == 2)
        # The router loads its tokeniser just after it says that it is ready.
        text = {"model": MODEL, "prompt": "a"}
        harness.wait_for(lambda: httpx.post(f"{both}/v1/tokenize", json=text).is_success)
        banning = Request("What is the capital of France?", 0, 8, banned=("paris",))
        [(_, reply)] = HttpEngine(both, MODEL).generate([banning])
        assert " Paris" not in reply.text
        harness.attach(workspace, both, **SETTINGS)
        with harness.started() as flow:
            harness.wait_for(lambda: served_by(log) >= 3 or flow.poll() is not None, 900)
            for process in psutil.Process(doomed.process.pid).children(recursive=True):
                process.kill()
            made = len(paths.STORE.with_suffix(".journal").read_text().splitlines())
            assert flow.wait(900) == 0, Path("log").read_text()
    assert 0 < made < harness.CALLS / 2
    trials = harness.trials()
    assert (len(trials), set(trials["reply"]) <= {"True", "False"}) == (harness.ROWS, True)
    keys = {key for key, _, _ in harness.stored()}
    assert (keys, len(keys)) == (set(trials["calls"].explode()), harness.CALLS)
