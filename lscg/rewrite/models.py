"""The models behind a user's rewrite: loaded only when needed, and never fatal to the text."""

import logging
import math
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from lscg.errors import LscgError
from lscg.llm import DEFAULT_TIMEOUT_S
from lscg.llm.address import Address, api_key_for
from lscg.llm.fields import checked_fields, embedded_variables
from lscg.llm.http import HttpEngine
from lscg.llm.protocol import Engine, Reply, Request
from lscg.rewrite.candidates import UNANSWERED, Task
from lscg.rewrite.meaning import Meaning, WordOverlap
from lscg.rewrite.search import Repair, Settings, repair

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_LOCAL_PACKAGES = ("torch", "transformers")
_CONCURRENCY, _SHARED_CONCURRENCY = 8, 512

logger = logging.getLogger(__name__)


class Models:
    """An engine and a chooser. After the engine's first error, nothing more is asked of it."""

    def __init__(
        self,
        url: str | None,
        model: str | None,
        fields: Mapping[str, Any] | None = None,
        timeout_s: float = DEFAULT_TIMEOUT_S,
        min_score: float | None = None,
        *,
        is_shared: bool = False,
    ) -> None:
        """Threads may share one that asks a server. `is_shared` gives them enough connections."""
        self.is_embedded = url is None
        self.is_default = url is None and model is None
        self._concurrency = _SHARED_CONCURRENCY if is_shared else _CONCURRENCY
        self._of_thread, self._loading = threading.local(), threading.Lock()
        self._url, self._model, self._timeout_s = url, model, timeout_s
        self._fields = checked_fields({} if fields is None else fields)
        # A mistake in these is the caller's, so it is raised now and not blamed on a text.
        if not (isinstance(timeout_s, int | float) and 0 < timeout_s < math.inf):
            raise LscgError(f"timeout must be a number of seconds above 0, not {timeout_s!r}")
        self._settings = Settings(min_score=min_score)
        if url is None:
            embedded_variables(self._fields)
        else:
            Address(url)

    @property
    def error(self) -> LscgError | None:
        """What stopped the engine during this thread's last `repair`."""
        return getattr(self._of_thread, "error", None)

    @error.setter
    def error(self, error: LscgError | None) -> None:
        self._of_thread.error = error

    def repair(self, tasks: Sequence[Task]) -> list[Repair]:
        self.error = None
        return repair(tasks, self, self._loaded_meaning, self._settings)

    def _loaded_meaning(self) -> Meaning:
        with self._loading:
            return self._meaning

    @property
    def context_window(self) -> int | None:
        return self._engine.context_window

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        waiting = set(range(len(requests)))
        try:
            for position, reply in () if self.error else self._engine.generate(requests):
                waiting.remove(position)
                yield position, reply
        except LscgError as error:
            self.error = error
        for position in waiting:
            yield position, Reply(str(self.error), UNANSWERED, 0, 0, 0.0)

    @cached_property
    def _engine(self) -> Engine:
        if self._url is not None:
            return HttpEngine(
                self._url,
                self._model,
                api_key=api_key_for(self._url),
                fields=self._fields,
                concurrency=self._concurrency,
                timeout_s=self._timeout_s,
                longest_wait_s=self._timeout_s,
            )
        if not _has_local_extra():
            raise LscgError(
                "running a model here needs lscg[local]: in its folder, `pip install '.[local]'`; "
                "or give the address of an LLM server with --llm"
            )
        from lscg.llm.embedded.engine import EmbeddedEngine

        return EmbeddedEngine(
            self._model or DEFAULT_MODEL, variables=embedded_variables(self._fields)
        )

    @cached_property
    def _meaning(self) -> Meaning:
        if _has_local_extra():
            from lscg.rewrite.chooser import Chooser

            try:
                return Chooser()
            except LscgError as error:
                logger.warning("%s; choosing rewrites by their overlap with the source", error)
        return WordOverlap()


def _has_local_extra() -> bool:
    return all(map(find_spec, _LOCAL_PACKAGES))
