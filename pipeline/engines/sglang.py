"""An engine that starts its own SGLang server, at the first call that the store lacks."""

import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime

from lscg.errors import LscgError
from lscg.llm.http import HttpEngine
from lscg.llm.protocol import Reply, Request
from pipeline import paths
from pipeline.engines import http_engine, sglang_command
from pipeline.params import Model
from pipeline.servers.processes import Server, free_port, started_server

_RESTARTS = 2
# It stops answering before its last process has gone.
_DYING_S = 10

logger = logging.getLogger(__name__)


class SglangEngine:
    def __init__(self, model: Model) -> None:
        assert model.server is not None
        self.context_window = model.server.context_length
        self._model, self._start_timeout_s = model, model.server.start_timeout_s
        self._running: tuple[Server, HttpEngine] | None = None
        self._cleanup = ExitStack()
        self._restarts = 0
        self.changed_fields: dict[str, str | None] = {}

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        waiting = dict(enumerate(requests))
        while waiting:
            server, engine = self._running = self._running or self._start()
            positions = list(waiting)
            try:
                for number, reply in engine.generate(list(waiting.values())):
                    del waiting[positions[number]]
                    self.changed_fields = engine.changed_fields
                    yield positions[number], reply
            except LscgError:
                if not server.ends_within(_DYING_S):
                    raise
                self.close()
                if self._restarts == _RESTARTS:
                    raise server.error(f"died {_RESTARTS + 1} times") from None
                self._restarts += 1
                logger.warning("%s died, and is started again. See %s", server.name, server.log)

    def close(self) -> None:
        self._running = None
        self._cleanup.close()

    def _start(self) -> tuple[Server, HttpEngine]:
        port, slug = free_port(), re.sub(r"[^\w.-]+", "-", self._model.name)[-100:]
        url, command = f"http://127.0.0.1:{port}", sglang_command.serve_command(self._model, port)
        log = paths.LOGS / f"sglang-{slug}-{datetime.now(UTC):%Y%m%d-%H%M%S}.log"
        logger.info("starting SGLang for %s, with its log in %s", self._model.name, log)
        starting = started_server(
            f"SGLang for {self._model.name}",
            command,
            ready_url=f"{url}/ready",
            timeout_s=self._start_timeout_s,
            log=log,
            env=sglang_command.process_environment(),
        )
        return self._cleanup.enter_context(starting), http_engine(self._model, url)
