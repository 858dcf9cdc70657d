"""What a run shows in Prefect's UI. A failure here is never worth a night's run."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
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

logger = logging.getLogger(__name__)


def publish_table(key: str, rows: Sequence[Mapping[str, object]], description: str) -> None:
    with _optional():
        create_table_artifact([dict(row) for row in rows], key=key, description=description)


class Progress:
    """Names the flow run, and reports on a thread, so that the model never waits for Prefect."""

    def __init__(self, task: str, title: str, cells: int) -> None:
        self._task, self._title, self._cells = task, title, cells
        self._artifact: UUID | None = None
        self._reporter = ThreadPoolExecutor(1)

    def __enter__(self) -> Self:
        self._reporter.submit(copy_context().run, self._start)
        return self

    def __exit__(self, *exception: object) -> None:
        self._reporter.shutdown()

    def update(self, done: int) -> None:
        self._reporter.submit(copy_context().run, self._update, done)

    def _start(self) -> None:
        with _optional(), get_client(sync_client=True) as client:
            client.set_flow_run_name(UUID(flow_run.id), self._title)
            artifact = create_progress_artifact(0, f"{self._task}-progress", self._described(0))
            self._artifact = cast(UUID, artifact)

    def _update(self, done: int) -> None:
        if self._artifact:
            with _optional():
                percent = 100 * done / self._cells
                update_progress_artifact(self._artifact, percent, self._described(done))

    def _described(self, done: int) -> str:
        return f"{done} of {self._cells} cells"


@contextmanager
def _optional() -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, RuntimeError) as error:
        logger.warning("cannot publish to Prefect: %s", first_line(error))
