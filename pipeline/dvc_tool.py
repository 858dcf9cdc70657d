"""Calling DVC as a user would, in this Python's environment."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from lscg.errors import LscgError

COMMAND = (sys.executable, "-m", "dvc")


def environment() -> dict[str, str]:
    """A flow that a stage starts is a run of its own, so it inherits no run's identity."""
    variables = {name: v for name, v in os.environ.items() if not name.startswith("PREFECT__")}
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    return variables | {"PATH": path, "TQDM_DISABLE": "1"}


def ask_dvc(*arguments: str) -> Any:
    command = [*COMMAND, *arguments, "--json"]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True)
    if done.returncode:
        raise LscgError(f"`dvc {' '.join(arguments)}` failed: {done.stderr.strip()}")
    return json.loads(done.stdout)
