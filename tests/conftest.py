import socket

import pandas as pd
import pytest
from hypothesis import settings

from pipeline.demo import create_workspace
from pipeline.sources.own_files import read_sentences
from tests.support import ROOT

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _no_outside_services(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in ("LSCG_MIRROR", "LSCG_API_KEY", "PREFECT_API_URL", "PREFECT_HOME"):
            patch.delenv(name, raising=False)
        patch.setenv("LSCG_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The demo's workspace, as the current folder."""
    create_workspace(ROOT, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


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
