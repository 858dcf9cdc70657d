"""`dvc repro` inside a flow, with its output in the run's log."""

import logging
import re
import subprocess
import time
from collections import deque
from pathlib import Path

import psutil
from prefect import task
from prefect.cache_policies import NO_CACHE

from lscg.errors import LscgError
from pipeline import dvc_tool
from pipeline.servers.processes import tethered
from pipeline.store.replies import IN_USE

# Someone's own `dvc repro`, or another program, is at work here.
_BUSY = re.compile(f"(?im)^error: .*(is busy|Unable to acquire lock|{IN_USE})")
_STAGE_LOCKS = Path(".dvc/tmp/rwlock")
_BETWEEN_STAGES_S = 5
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
        wait_for_dvc()


def wait_for_dvc() -> None:
    """Until no stage runs here. To try DVC itself would take a lock that its owner needs."""
    if _stage_is_running():
        logger.info("waiting for the `dvc repro` that is running here")
        # Twice in a row, since none runs in the moment between two stages.
        while _stage_is_running() or _stage_is_running(after_s=_BETWEEN_STAGES_S):
            time.sleep(1)


def _stage_is_running(after_s: float = 0) -> bool:
    time.sleep(after_s)
    holders = re.findall(r'"pid": (\d+)', _STAGE_LOCKS.read_text()) if _STAGE_LOCKS.exists() else []
    return any(psutil.pid_exists(int(pid)) for pid in holders)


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
