"""A scratch copy of the pipeline that runs on the sample corpus."""

import shutil
from pathlib import Path

from pipeline.workspace import create_workspace

_WORKSPACE = Path(".demo")

if __name__ == "__main__":
    shutil.rmtree(_WORKSPACE, ignore_errors=True)
    create_workspace(_WORKSPACE)
