"""`dvc repro` inside a flow, with its output in the run's log."""

import logging
import re
import subprocess
import time
from collections import deque

from prefect import task
from prefect.cache_policies import NO_CACHE

from flows.processes import tethered
from lscg.errors import LscgError
from pipeline import dvc_tool
from pipeline.store import IN_USE

# Someone's own `dvc repro`, or another program, is at work here.
_BUSY = re.compile(f"is busy|Unable to acquire lock|{IN_USE}")
_WAIT_S = 30
_LINES_IN_ERROR = 40

logger = logging.getLogger(__name__)


@task(name="dvc repro", cache_policy=NO_CACHE)
def repro(*stages: str) -> None:
    while failure := _attempt(stages):
        if not _BUSY.search(failure):
            raise LscgError(f"`dvc repro` failed:\n{failure}")
        logger.warning("the workspace is busy: trying again in %d seconds", _WAIT_S)
        time.sleep(_WAIT_S)


def _attempt(stages: tuple[str, ...]) -> str | None:
    """If it failed, the last stage's last lines."""
    last: deque[str] = deque(maxlen=_LINES_IN_ERROR)
    command = [*dvc_tool.COMMAND, "repro", *stages]
    with tethered(command, subprocess.PIPE, dvc_tool.environment()) as process:
        assert process.stdout is not None
        for raw in process.stdout:
            if line := raw.decode(errors="replace").rstrip():
                if line.startswith("Running stage"):
                    last.clear()
                last.append(line)
                logger.info("%s", line)
        status = process.wait()
    return "\n".join(last) or f"status {status}" if status else None
