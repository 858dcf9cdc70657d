"""Running a flow as a command, where a known failure is one message and no traceback."""

import logging
import signal
from collections.abc import Callable

import httpx
from prefect.exceptions import TerminationSignal
from prefect.settings import get_current_settings

from lscg.errors import LscgError, first_line


def run_flow(flow: Callable[[], None]) -> None:
    _check_prefect_server()
    # Prefect passes SIGTERM on to this handler. The default one would orphan its temporary server.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for handler in logging.getLogger().handlers:
        handler.addFilter(_is_news)
    try:
        flow()
    except Exception as error:
        if _follows_interrupt(error):
            raise KeyboardInterrupt from None
        raise


def _follows_interrupt(error: BaseException | None) -> bool:
    """Ctrl-C stops the temporary server too, and Prefect then fails to report to it."""
    if error is None:
        return False
    interrupted = isinstance(error, KeyboardInterrupt | TerminationSignal)
    return interrupted or _follows_interrupt(error.__context__)


def _is_news(record: logging.LogRecord) -> bool:
    """The command reports known failures itself, in one line."""
    error = record.exc_info[1] if record.exc_info else None
    return not (isinstance(error, LscgError) or _follows_interrupt(error))


def _check_prefect_server() -> None:
    if url := get_current_settings().api.url:
        try:
            httpx.get(f"{url.rstrip('/')}/health", timeout=10)
        except (httpx.RequestError, httpx.InvalidURL) as error:
            raise LscgError(
                f"cannot reach the Prefect server at {url}: {first_line(error)}. "
                "Start it, or unset PREFECT_API_URL"
            ) from None
