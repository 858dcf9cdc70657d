"""The plain install, as a user without the checkout gets it."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


def test_a_wheel_and_a_git_url_both_run_outside_the_checkout(tmp_path):
    source, pip = tmp_path / "source", (sys.executable, "-m", "pip")
    for package in ("lscg", "pipeline", "flows"):
        shutil.copytree(ROOT / package, source / package, ignore=shutil.ignore_patterns("*.pyc"))
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    git = ("git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.com")
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "All"]):
        run(*git, *arguments)

    run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    (wheel,) = tmp_path.glob("*.whl")
    templates = {str(path.relative_to(source)) for path in source.glob("lscg/**/*.j2")}
    assert templates <= set(zipfile.ZipFile(wheel).namelist())

    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    pip += ("--python", tmp_path / "env/bin/python")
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
    assert "torch" not in run(*pip, "list")
