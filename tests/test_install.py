"""lscg as a user without the checkout gets it."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from pipeline.workspace import create_project
from tests.support import ROOT

pytestmark = pytest.mark.slow


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


PIP = (sys.executable, "-m", "pip")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository of what a build needs."""
    folder = tmp_path_factory.mktemp("source")
    names = ["lscg", "pyproject.toml", "setup.py", "README.md", "LICENSE"]
    names += (ROOT / "pipeline/template.txt").read_text().split()
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com")
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "All"]):
        run(*git, *arguments)
    return folder


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(*PIP, "wheel", "--no-deps", "--wheel-dir", folder, source)
    return next(folder.glob("*.whl"))


def files_of(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    own = {file.relative_to(folder): file for file in files}
    return {name: file.read_bytes() for name, file in own.items() if name.parts[0] != ".git"}


def test_the_wheel_has_one_package(wheel):
    names = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in names if not name.endswith(".dist-info")} == {"lscg"}


def test_a_wheel_and_a_git_url_both_run_outside_the_checkout(source, wheel, tmp_path):
    # tests/test_end_to_end.py runs the whole pipeline in such a workspace.
    create_project(tmp_path / "expected", sample=True)
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    pip = (*PIP, "--python", tmp_path / "env/bin/python")
    (tmp_path / "words.csv").write_text("word,replacement\nswim,float\n")
    for target in ([wheel], ["--force-reinstall", "--no-deps", f"git+{source.as_uri()}"]):
        run(*pip, "install", "--no-compile", "--constraint", ROOT / "requirements.txt", *target)
        check, rewrite = (
            subprocess.run(
                [tmp_path / "env/bin/lscg", name, "--words", "words.csv", "--format", "jsonl", "-"],
                input="We swam.\n",
                cwd=tmp_path,
                capture_output=True,
                text=True,
            )
            for name in ("check", "rewrite")
        )
        assert (check.returncode, json.loads(check.stdout)["text"]) == (1, "swam")
        assert (rewrite.returncode, json.loads(rewrite.stdout)["text"]) == (0, "We floated.")
        # A user's own package of that name is neither run nor in the way.
        (tmp_path / "pipeline").mkdir(exist_ok=True)
        (tmp_path / "pipeline/__init__.py").write_text("raise SystemExit(9)")
        run(tmp_path / "env/bin/lscg", "init", "workspace", cwd=tmp_path)
        assert files_of(tmp_path / "workspace") == files_of(tmp_path / "expected")
        assert not (tmp_path / "workspace/lscg").exists()
        refused = subprocess.run(
            [tmp_path / "env/bin/lscg", "results"], cwd=tmp_path / "workspace", capture_output=True
        )
        assert (refused.returncode, b"[pipeline]" in refused.stderr) == (2, True)
        shutil.rmtree(tmp_path / "workspace")
    assert "torch" not in run(*pip, "list")
