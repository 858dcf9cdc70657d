"""Finding the experiment's commands. Their code is the workspace's, and is not installed."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType

from lscg.errors import LscgError

_LIBRARY = Path(__file__).parent.parent
# In a wheel, setup.py has put the experiment inside the package. A checkout has it alongside.
_BUNDLED = _LIBRARY / "experiment" if (_LIBRARY / "experiment").is_dir() else _LIBRARY.parent
_OF_A_WORKSPACE = ("dvc.yaml", "params.yaml", "pipeline/commands/results.py")


def load_command(name: str, arguments: Sequence[str]) -> ModuleType:
    """Outside a workspace the bundled copy stands in, for `init`, `--help` and a clear error."""
    folder = _BUNDLED
    if name != "init" and all(map(os.path.exists, _OF_A_WORKSPACE)):
        folder = Path.cwd()
        if not Path(f"pipeline/commands/{name}.py").exists():
            raise LscgError(
                f"this workspace is older than `lscg {name}`: run `lscg init --upgrade .`"
            )
        if Path("lscg/__init__.py").exists() and not _LIBRARY.samefile("lscg"):
            # Its code was written for its own copy of the library, which its stages use too.
            path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
            command = [sys.executable, "-m", "lscg", *arguments]
            os.execve(sys.executable, command, os.environ | {"PYTHONPATH": path})
    sys.path.insert(0, str(folder))
    return import_module(f"pipeline.commands.{name}")
