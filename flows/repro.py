"""`dvc repro` inside a flow, with its output in the run's log."""

import json
import logging
import re
import subprocess
import time
from collections import deque
from itertools import chain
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
# The system gives a process's start to about a second.
_CLOCK_SLACK_S = 2
_LINES_IN_ERROR = 40

logger = logging.getLogger(__name__)


@task(name="dvc repro", cache_policy=NO_CACHE)
def repro(*stages: str) -> None:
    while failure := _attempt(stages):
        if not _BUSY.search(failure):
            raise LscgError(f"`dvc repro` failed:\n{failure}")
        logger.warning("the workspace is busy: trying again in %d seconds", _WAIT_S)
        time.sleep(_WAIT_S)


def wait_for_dvc() -> None:
    """Until no stage runs here. To try DVC itself would take a lock that its owner needs."""
    if _stage_is_running():
        logger.info("waiting for the `dvc repro` that is running here")
        # Twice in a row, since none runs in the moment between two stages.
        while _stage_is_running() or _stage_is_running(after_s=_BETWEEN_STAGES_S):
            time.sleep(1)


def _stage_is_running(after_s: float = 0) -> bool:
    time.sleep(after_s)
    try:
        written_at, locks = _STAGE_LOCKS.stat().st_mtime, json.loads(_STAGE_LOCKS.read_bytes())
    # If it is not JSON, DVC is writing it, or will name the damage itself.
    except (FileNotFoundError, ValueError):
        return False
    holders = [*locks.get("write", {}).values(), *chain(*locks.get("read", {}).values())]
    if any(_is_alive(holder["pid"], holder["cmd"], written_at) for holder in holders):
        return True
    if holders:
        # DVC would go on refusing to run, for as long as another process has a dead holder's id.
        _STAGE_LOCKS.unlink(missing_ok=True)
    return False


def _is_alive(pid: int, command: str, written_at: float) -> bool:
    """Whether the process that took the lock still runs, and not just one with its id."""
    try:
        process = psutil.Process(pid)
        # DVC notes `sys.argv`, whose first word differs from the system's under `python -m`.
        own, noted = " ".join(process.cmdline()), command.split()[-1:]
        return own.split()[-1:] == noted and process.create_time() < written_at + _CLOCK_SLACK_S
    except psutil.AccessDenied:
        return True
    except psutil.NoSuchProcess:
        return False


def _attempt(stages: tuple[str, ...]) -> str | None:
    """If it failed, the last stage's last lines."""
    wait_for_dvc()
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
