import subprocess

import pytest

from tests.sglang.servers import VENV, worker
from tests.support import ROOT


@pytest.fixture(scope="session", autouse=True)
def _installed():
    subprocess.run([ROOT / "tools/install-sglang", "cpu", VENV], check=True)


@pytest.fixture(autouse=True)
def _named(monkeypatch):
    monkeypatch.setenv("LSCG_SGLANG_ENV", str(VENV))


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    with worker(tmp_path_factory.mktemp("sglang") / "log") as (address, _):
        yield address
