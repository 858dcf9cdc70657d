"""Running a flow as a command, where a known failure is one message and no traceback."""

import logging
import shutil
import signal
import threading
from collections.abc import Callable

import httpx
from prefect import flow
from prefect.events.worker import EventsWorker
from prefect.exceptions import FailedRun, TerminationSignal
from prefect.logging.handlers import APILogWorker

from flows.prefect_server import reporting_to_prefect
from lscg.errors import LscgError, first_line
from pipeline.params import Cells, Model
from pipeline.tasks.grid import Grid

_KNOWN = (LscgError, OSError, httpx.HTTPError, FailedRun, KeyboardInterrupt, TerminationSignal)
_FLUSH_S = 5
_NEARLY_FULL_BYTES = 2**20

logger = logging.getLogger(__name__)


def as_flow(grid: Grid, body: Callable[[], None]) -> None:
    # The parameters are there for Prefect's UI to show.
    @flow(name=grid.name, validate_parameters=False)
    def run(models: list[Model], strategies: dict[str, Cells], seed: int) -> None:
        body()

    run(list(grid.models), dict(grid.strategies), grid.seed)


def run_grid_flow(grid: Grid, body: Callable[[], None]) -> None:
    # After the body, only Prefect's bookkeeping can fail.
    work_is_done = threading.Event()

    def work() -> None:
        body()
        work_is_done.set()

    # Prefect passes SIGTERM on to this handler. The default one would skip every clean-up.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    logging.getLogger("flows").setLevel(logging.INFO)
    for handler in logging.getLogger().handlers:
        handler.addFilter(is_news)
    try:
        with reporting_to_prefect():
            try:
                as_flow(grid, work)
            finally:
                # While the server is still there.
                EventsWorker.drain_all(timeout=_FLUSH_S)
                APILogWorker.drain_all(timeout=_FLUSH_S)
    except TerminationSignal:
        raise KeyboardInterrupt from None
    except (LscgError, httpx.HTTPError) as error:
        cause = _own_failure(error) or f"the Prefect server failed: {first_line(error)}"
        if work_is_done.is_set():
            logger.warning("%s. The results are written all the same", cause)
            return
        # Prefect's database does not say so itself.
        full = shutil.disk_usage(".").free < _NEARLY_FULL_BYTES
        raise LscgError(f"the disk is full, and {cause}" if full else cause) from None


def _own_failure(error: BaseException | None) -> str | None:
    """It may lie behind Prefect's failure to report it."""
    if isinstance(error, LscgError | None):
        return str(error) if error else None
    return _own_failure(error.__context__)


def is_news(record: logging.LogRecord) -> bool:
    """Known failures are reported in one line, with no need of Prefect's traceback."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, _KNOWN)
