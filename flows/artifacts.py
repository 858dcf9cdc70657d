"""What a run shows in Prefect's UI. A failure here is never worth a night's run."""

import logging
from collections.abc import Callable, Mapping, Sequence
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Self, cast
from uuid import UUID

import httpx
from prefect import get_client
from prefect.artifacts import (
    create_progress_artifact,
    create_table_artifact,
    update_progress_artifact,
)
from prefect.runtime import flow_run

from lscg.errors import first_line

_LAST_WORDS_S = 20

logger = logging.getLogger(__name__)


class Publisher:
    """Works on a thread, so that a run never waits long for a Prefect server that has gone."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._thread = Thread(target=copy_context().run, args=[self._work], daemon=True)
        self._progress: UUID | None = None

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._jobs.put(None)
        self._thread.join(_LAST_WORDS_S)

    def name(self, title: str) -> None:
        self._jobs.put(partial(_rename, title))

    def progress(self, key: str, done: int, cells: int) -> None:
        self._jobs.put(partial(self._show, key, 100 * done / cells, f"{done} of {cells} cells"))

    def table(self, key: str, rows: Sequence[Mapping[str, object]], description: str) -> None:
        self._jobs.put(
            partial(create_table_artifact, list(map(dict, rows)), _key(key), description)
        )

    def _show(self, key: str, percent: float, description: str) -> None:
        if self._progress is None:
            self._progress = cast(UUID, create_progress_artifact(percent, _key(key), description))
        else:
            update_progress_artifact(self._progress, percent, description)

    def _work(self) -> None:
        while job := self._jobs.get():
            try:
                job()
            except (httpx.HTTPError, RuntimeError) as error:
                logger.warning("cannot publish to Prefect: %s", first_line(error))


def _rename(title: str) -> None:
    with get_client(sync_client=True) as client:
        client.set_flow_run_name(UUID(flow_run.id), title)


def _key(name: str) -> str:
    """Prefect allows no underscore, which the name of a task may have."""
    return name.replace("_", "-")
