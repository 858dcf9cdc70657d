"""A workspace and a params.yaml from version 0.1, with this version installed."""

import subprocess
import sys
from pathlib import Path

import pytest

from pipeline.command import load_params
from tests.flows import harness
from tests.support import ROOT, chat_server, use_server
from tests.test_end_to_end import run

RELEASE = "238f7ea"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"this clone lacks the commit {RELEASE}")
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


@pytest.mark.parametrize("name", ["params.yaml", "data/sample/params.yaml"])
def test_its_parameters_load_in_a_new_workspace(release, workspace, name):
    Path("params.yaml").write_text((release / name).read_text())
    assert Path(load_params().word_checker.prompts, "cot.j2").exists()
    assert "shortlist@late" in run(workspace, "dvc", "stage", "list", "--name-only")
    # The prompts' folder is not taken for the library.
    assert "there is no run" in run(workspace, sys.executable, "-m", "lscg", "results", status=2)


@pytest.mark.slow
@pytest.mark.usefixtures("prefect")
def test_it_keeps_working_and_an_upgrade_keeps_its_replies_and_prompts(release, tmp_path):
    run(release, sys.executable, "-m", "lscg", "init", folder := tmp_path / "old")
    harness.prepare(folder)
    (folder / "lscg/strategies/prompts/question.j2").write_text(
        "Edited: {{ sentence }} {{ words }}"
    )
    with chat_server(backend := harness.Backend()) as url:
        use_server(folder, url)
        run(folder, "python", "-m", "flows.word_checker")
        assert "best_of_n" in run(folder, "lscg", "results", "table")
        assert "pools are not up to date" in run(folder, "lscg", "plan", status=2)
        assert "lscg init --upgrade" in run(folder, "lscg", "run", "word-checker", status=2)

        run(folder, "lscg", "init", "--upgrade", ".")
        assert f"0 new calls, {harness.CALLS} from the store" in run(folder, *harness.FLOW)
    assert all("Edited" in body for body in backend.answered)
    assert not (folder / "lscg/__init__.py").exists()
    assert (folder / ".before-upgrade/1/lscg/__init__.py").exists()
    assert "Running stage 'sources'" in run(folder, "dvc", "repro", "sources")
    assert ".before-upgrade" not in run(folder, "dvc", "stage", "list", "--all")

    (folder / "library/lscg.txt").write_text("0")
    assert "made with another lscg" in run(folder, "lscg", "results")
