"""Running a flow as a command, where a known failure is one message and no traceback."""

import logging
from collections.abc import Callable

import httpx
from prefect.settings import get_current_settings

from lscg.errors import LscgError, first_line

_REPORTED_BY_THE_COMMAND = (LscgError, KeyboardInterrupt)


def run_flow(flow: Callable[[], None]) -> None:
    _check_prefect_server()
    for handler in logging.getLogger().handlers:
        handler.addFilter(_is_news)
    flow()


def _is_news(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], _REPORTED_BY_THE_COMMAND))


def _check_prefect_server() -> None:
    if url := get_current_settings().api.url:
        try:
            httpx.get(f"{url.rstrip('/')}/health", timeout=10)
        except (httpx.RequestError, httpx.InvalidURL) as error:
            raise LscgError(
                f"cannot reach the Prefect server at {url}: {first_line(error)}. "
                "Start it, or unset PREFECT_API_URL"
            ) from None
