"""The library's log, on standard error."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lscg.cli._console import notify


class _Notifier(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notify(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


def show_log(level: int) -> logging.Handler:
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    logger, handler = logging.getLogger("lscg"), _Notifier()
    logger.setLevel(level)
    logger.addHandler(handler)
    return handler


@contextmanager
def log_shown() -> Iterator[None]:
    """Warnings, and on a terminal the progress too."""
    handler = show_log(logging.INFO if sys.stderr.isatty() else logging.WARNING)
    try:
        yield
    finally:
        logging.getLogger("lscg").removeHandler(handler)
