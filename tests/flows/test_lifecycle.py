"""Starting and stopping a server for each model. tests/sglang/ has the real server."""

import os
import signal

import pytest

from tests.flows import harness
from tests.flows.harness import CALLS, FLOW, ROWS, run, server_starts, servers_have_stopped, started
from tests.support import edit_params

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("prefect")]


def test_each_model_has_its_turn_and_a_stored_one_needs_no_server(grid, monkeypatch, dead_url):
    monkeypatch.setenv("http_proxy", dead_url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LSCG_API_KEY", "secret")
    harness.fake_sglang(grid, "sound", "frail")
    assert "SGLang for frail died, and is started again" in run(*FLOW)
    assert [start["model"] for start in server_starts()] == ["sound", "frail", "frail"]
    assert {start["key"] for start in server_starts()} == {None}
    assert list(harness.trials()["reply"]) == ["True"] * 2 * ROWS
    assert servers_have_stopped()
    edit_params(grid, {"models.0.label": "fp8"})
    assert f"{CALLS} new calls, {CALLS} from the store" in run(*FLOW)
    assert [start["model"] for start in server_starts()[3:]] == ["sound"]


def test_a_server_that_fails_shows_its_log_and_is_stopped(grid):
    harness.fake_sglang(grid, "stillborn", "doomed", "slow")
    edit_params(grid, {"models.2.server": {"context_length": 512, "start_timeout_s": 1}})
    error = run(*FLOW, status=2).partition("error: the grid is incomplete")[2]
    assert "SGLang for stillborn ended as it started, with status 1" in error
    assert "| CUDA out of memory" in error
    assert "SGLang for doomed died 3 times" in error
    assert "| Segmentation fault" in error
    assert "SGLang for slow was not ready after 1 seconds" in error
    assert servers_have_stopped()


@pytest.mark.usefixtures("interruptible")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_takes_its_server_with_it(grid, stop):
    harness.fake_sglang(grid, "slow")
    with started() as flow:
        harness.wait_for(server_starts)
        os.killpg(flow.pid, stop)
        flow.wait(60)
    harness.wait_for(servers_have_stopped, 30 if stop == signal.SIGKILL else 0)
