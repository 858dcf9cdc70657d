"""A copy of the pipeline in a folder of its own. It has the code too, since DVC tracks that."""

import shutil
import subprocess
import sys
from pathlib import Path

from lscg.errors import LscgError

_PACKAGES = ("lscg", "pipeline", "flows")
# Names a workspace's other files. setup.py copies them into the wheel, as pipeline/template.
_TEMPLATE = Path(__file__).with_name("template.txt")
_NOT_COPIED = shutil.ignore_patterns("__pycache__", "template")
_DVC_CONFIG = "[core]\n    analytics = false\n    check_update = false\n"


def create_workspace(installed: Path, workspace: Path, *, sample: bool = True) -> None:
    """`installed` is the checkout, or the folder that the wheel was unpacked in."""
    template = installed / "pipeline/template"
    template = template if template.exists() else installed
    for package in _PACKAGES:
        _copy(installed / package, workspace / package)
    # The report depends on this folder, even where the corpus is too small for its pipelines.
    (workspace / "studies").mkdir()
    for name in _TEMPLATE.read_text().split():
        if not (sample and name.startswith("studies")):
            _copy(template / name, workspace / name)
    if sample:
        shutil.copy(template / "data/sample/params.yaml", workspace)
    (workspace / ".dvc").mkdir()
    (workspace / ".dvc/config").write_text(_DVC_CONFIG + "    no_scm = true\n")


def create_project(folder: Path, *, sample: bool) -> None:
    """A workspace to keep: in git if there is git, and tied to this Python environment."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise LscgError(f"{folder} exists and is not an empty folder")
    create_workspace(Path(__file__).parent.parent, folder, sample=sample)
    # dvc.yaml looks there first, so that nothing has to be activated.
    (folder / ".venv").symlink_to(sys.prefix)
    if shutil.which("git") and subprocess.call(["git", "init", "--quiet"], cwd=folder) == 0:
        (folder / ".dvc/config").write_text(_DVC_CONFIG)
        (folder / ".dvc/.gitignore").write_text("/config.local\n/tmp\n/cache\n")
        # git keeps no empty folder.
        (folder / "studies/.gitkeep").touch()


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, ignore=_NOT_COPIED)
    else:
        shutil.copy(source, target)
