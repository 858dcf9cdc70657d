"""A workspace: the experiment's files in a folder of their own, run on the installed library."""

import hashlib
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import lscg
from lscg.errors import LscgError
from pipeline import paths

# The checkout, or the copy of it that setup.py puts into the wheel.
_SOURCE = Path(__file__).parent.parent
_LIBRARY = Path(lscg.__file__).parent
_TEMPLATE = (_SOURCE / "pipeline/template.txt").read_text().split()
_CODE = ("pipeline", "flows", "tools", *(name for name in _TEMPLATE if name.endswith("dvc.yaml")))
# DVC can't depend on an installed library, so a workspace's stages depend on records of its parts.
_RECORDS = Path("library")
_LIBRARY_DEPENDENCY = re.compile(r"(?m)(?<=- )lscg(/\S+)?$")
_LIBRARY_PROMPTS = "lscg/strategies/prompts"
_OWN_PROMPTS = "prompts"
_BACKUPS = ".before-upgrade"
_DVC_CONFIG = "[core]\n    analytics = false\n    check_update = false\n"


def create_workspace(workspace: Path, *, sample: bool = True) -> None:
    for name in _TEMPLATE:
        # The sample corpus is too small for the studies.
        if not (sample and name.startswith("studies")):
            _copy(_SOURCE / name, workspace / name)
    if sample:
        shutil.copy(_SOURCE / "data/sample/params.yaml", workspace)
    _copy(_LIBRARY.parent / _LIBRARY_PROMPTS, workspace / _OWN_PROMPTS)
    for file in [workspace / paths.PARAMS, *workspace.glob("profiles/*.yaml")]:
        file.write_text(file.read_text("utf-8").replace(_LIBRARY_PROMPTS, _OWN_PROMPTS), "utf-8")
    _complete(workspace)
    (workspace / ".dvc").mkdir()
    (workspace / ".dvc/config").write_text(_DVC_CONFIG + "    no_scm = true\n")


def create_project(folder: Path, *, sample: bool) -> None:
    """A workspace to keep: in git if there is git, and tied to this Python environment."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise LscgError(f"{folder} exists and is not an empty folder")
    create_workspace(folder, sample=sample)
    _link_environment(folder)
    if shutil.which("git") and subprocess.call(["git", "init", "--quiet"], cwd=folder) == 0:
        (folder / ".dvc/config").write_text(_DVC_CONFIG)
        (folder / ".dvc/.gitignore").write_text("/config.local\n/tmp\n/cache\n")


def upgrade(workspace: Path) -> Path:
    """Replace the experiment's code with this version's. Returns where the old code went."""
    if not all((workspace / name).exists() for name in (paths.PARAMS, "pipeline/commands")):
        raise LscgError(f"{workspace} is not a folder that `lscg init` made")
    if (workspace / "setup.py").exists() and (workspace / "lscg/__init__.py").exists():
        raise LscgError(f"{workspace} is a checkout: git upgrades that")
    backups = (workspace / _BACKUPS / str(number) for number in count(1))
    backup = next(folder for folder in backups if not folder.exists())
    backup.mkdir(parents=True)
    for ignore in (".gitignore", ".dvcignore"):
        (backup.parent / ignore).write_text("*\n")
    # Version 0.1 copied the library too.
    for name in (*_CODE, "lscg"):
        if (workspace / name).exists():
            (backup / name).parent.mkdir(parents=True, exist_ok=True)
            (workspace / name).rename(backup / name)
            if name in _CODE:
                _copy(_SOURCE / name, workspace / name)
    # params.yaml names these two, and they may have been edited.
    for name in (_LIBRARY_PROMPTS, "pipeline/moderator/prompts"):
        if (backup / name).exists():
            _copy(backup / name, workspace / name)
    for origin in _SOURCE.glob("data/origins/*"):
        if not (target := workspace / "data/origins" / origin.name).exists():
            _copy(origin, target)
    _complete(workspace)
    _link_environment(workspace)
    return backup


def provide_prompts(folder: str) -> None:
    """A checkout's params.yaml names the library's own prompts, which DVC must find here too."""
    if folder == _LIBRARY_PROMPTS and not Path(folder).exists():
        _copy(_LIBRARY.parent / folder, Path(folder))


def warn_of_another_library() -> None:
    """The experiment uses the library's internals, which change between versions."""
    record = _SOURCE / _record_of("lscg")
    if record.exists() and record.read_text().strip() != _digest("lscg"):
        problem = "this workspace was made with another lscg than the installed one"
        print(f"warning: {problem}: run `lscg init --upgrade .`", file=sys.stderr)


def _complete(workspace: Path) -> None:
    """Point the stages at the library's records, and make the folders that they depend on."""

    def record(part: re.Match[str]) -> str:
        (workspace / _record_of(part[0])).write_text(_digest(part[0]) + "\n")
        return _record_of(part[0]).as_posix()

    (workspace / _RECORDS).mkdir(exist_ok=True)
    for file in _pipelines(workspace):
        file.write_text(_LIBRARY_DEPENDENCY.sub(record, file.read_text()))
    for folder in (*paths.PLUGIN_FOLDERS, paths.OWN_METRICS, Path("studies")):
        (workspace / folder).mkdir(parents=True, exist_ok=True)
        # git keeps no empty folder.
        (workspace / folder / ".gitkeep").touch()


def _pipelines(workspace: Path) -> Iterator[Path]:
    files = (workspace / name for name in _CODE if name.endswith("dvc.yaml"))
    return filter(Path.exists, files)


def _record_of(part: str) -> Path:
    return _RECORDS / f"{part.removesuffix('.py').replace('/', '.')}.txt"


def _digest(part: str) -> str:
    """Of a folder or module of the library, such as `lscg/focus`."""
    digest, path = hashlib.sha256(), _LIBRARY.parent / part
    for file in sorted([path, *path.rglob("*")]):
        if file.suffix in (".py", ".j2", ".txt", ".safetensors") and not file.is_relative_to(
            _LIBRARY / "experiment"
        ):
            digest.update(file.read_bytes())
    return digest.hexdigest()


def _link_environment(workspace: Path) -> None:
    """dvc.yaml looks there first, so that nothing has to be activated."""
    link = workspace / ".venv"
    if link.is_symlink() and link.resolve() != Path(sys.prefix).resolve():
        link.unlink()
    if not link.exists():
        link.symlink_to(sys.prefix)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(source, target, ignore=ignore, dirs_exist_ok=True)
    else:
        shutil.copy(source, target)
