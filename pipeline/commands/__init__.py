"""The experiment's `lscg` commands. They load in a plain install, and import the rest late."""

import os
import sys
from importlib.util import find_spec
from typing import NoReturn

from lscg.errors import LscgError
from pipeline import paths

INSTALL_HINT = "install lscg with its extra, as in `pip install '.[pipeline]'`"


def has_extra() -> bool:
    return all(find_spec(name) for name in ("duckdb", "dvc", "pandera", "prefect", "ruamel"))


def require_workspace() -> None:
    if not has_extra():
        raise LscgError(f"this command needs the experiment's tools: {INSTALL_HINT}")
    if not (paths.PARAMS.exists() and os.path.exists("dvc.yaml")):
        raise LscgError(
            "there is no params.yaml and dvc.yaml here: go to the checkout, or to a folder that "
            "`lscg init` made"
        )


def become(module: str, *arguments: str) -> NoReturn:
    """Run the workspace's own copy of a module, as DVC does."""
    require_workspace()
    os.execv(sys.executable, [sys.executable, "-m", module, *arguments])
