import os
import signal
import socket
import subprocess
import sys

import pandas as pd
import pytest
from hypothesis import settings

from pipeline.data.sources.own_files import read_sentences
from pipeline.workspace import create_workspace
from tests.support import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_OUTSIDE = ("LSCG_MIRROR", "LSCG_API_KEY", "LSCG_SGLANG_ENV", "PREFECT_API_URL", "PREFECT_HOME")


def pytest_collection_modifyitems(items):
    # This file takes one process as long as all the others take the second, so it starts first.
    items.sort(key=lambda item: item.path.name != "test_end_to_end.py")


@pytest.fixture(scope="session", autouse=True)
def _no_outside_services(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in _OUTSIDE:
            patch.delenv(name, raising=False)
        patch.setenv("LSCG_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The demo's workspace, as the current folder."""
    create_workspace(tmp_path)
    monkeypatch.chdir(tmp_path)
    # `lscg`'s commands put the workspace on the path.
    monkeypatch.setattr(sys, "path", sys.path[:])
    return tmp_path


@pytest.fixture(scope="session")
def prefect_url(tmp_path_factory):
    """One real server for many flows, which spares each the start of its own."""
    folder = tmp_path_factory.mktemp("prefect")
    code = "import flows.prefect_server as s, sys\nwith s.started_prefect(s.free_port(), bare=True)"
    code += " as url: print(url, flush=True); sys.stdin.read()"
    env = os.environ | {"PREFECT_HOME": str(folder), "PYTHONPATH": str(ROOT)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], cwd=folder, env=env, **pipes) as server:
        yield server.stdout.readline().strip()


@pytest.fixture
def prefect(prefect_url, monkeypatch):
    monkeypatch.setenv("PREFECT_API_URL", prefect_url)
    return prefect_url


@pytest.fixture
def interruptible():
    """A shell's background job ignores SIGINT, and its children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def dead_url():
    """A port that is ours and refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(scope="session")
def corpus():
    return read_sentences(ROOT / "data/sample/sentences.txt")


@pytest.fixture
def holdout(corpus):
    rows = pd.DataFrame(corpus.sentences[:40])
    return rows.assign(id=range(40), split=["train"] * 20 + ["dev"] * 20)
