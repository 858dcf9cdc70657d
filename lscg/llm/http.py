"""The engine for SGLang and other OpenAI-compatible servers."""

import asyncio
import logging
import os
import re
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import Future
from functools import cached_property, partial
from itertools import islice
from queue import SimpleQueue
from typing import TypeVar

import tenacity
from yarl import URL

from lscg.errors import LscgError
from lscg.llm import openai_format
from lscg.llm.bans import texts_to_tokenise, tokens_to_suppress
from lscg.llm.connections import CONNECT_TIMEOUT_S, Connections, Response
from lscg.llm.openai_format import NullContentError, ServedModel, TransientError
from lscg.llm.ordering import cache_order
from lscg.llm.protocol import TOO_LONG, Reply, Request

_LONGEST_WAIT_S = 60
_TRIES_OF_NULL_CONTENT = 3
_NO_SUCH_ROUTE = (400, 403, 404, 405, 422, 501)

Result = TypeVar("Result")

logger = logging.getLogger(__name__)


class HttpEngine:
    def __init__(
        self,
        url: str,
        model: str | None,
        *,
        api_key: str | None = None,
        concurrency: int = 8,
        timeout_s: float = 600,
        attempts: int = 5,
        first_wait_s: float = 1,
    ) -> None:
        """`url` is the API's base; a bare `http://host:port` gets `/v1` added.

        Without a `model`, the server must have only one.
        """
        self._url = url.rstrip("/") + ("" if URL(url).path.strip("/") else "/v1")
        self._model = model
        self._api_key = (api_key or "").strip()
        if not re.fullmatch(r"[!-~]*", self._api_key):
            raise LscgError("the API key holds a space or a character that is not ASCII")
        self._concurrency = concurrency
        self._timeout_s = timeout_s
        self._attempts, self._first_wait_s = attempts, first_wait_s
        self._warned_of_no_ban = self._is_stopped = False
        self._by_process: dict[int, Connections] = {}
        self._backoff = tenacity.wait_exponential(multiplier=first_wait_s, max=_LONGEST_WAIT_S)

    @property
    def model(self) -> str:
        return self._served.id

    @property
    def context_window(self) -> int | None:
        return self._served.max_model_len

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        served, connections = self._served, self._connections
        waiting = iter(cache_order(requests, self._concurrency))
        running: dict[Future[Reply], int] = {}
        finished: SimpleQueue[Future[Reply]] = SimpleQueue()
        failure: BaseException | None = None
        try:
            while True:
                # After a failure nothing new starts, but replies on their way are still kept.
                room = 0 if failure or self._is_stopped else self._concurrency - len(running)
                for position in islice(waiting, room):
                    call = connections.start(self._complete(requests[position], served))
                    running[call] = position
                    call.add_done_callback(finished.put)
                if not running:
                    break
                position = running.pop(call := finished.get())
                if error := call.exception():
                    failure = failure or error
                else:
                    yield position, call.result()
        finally:
            for call in running:
                call.cancel()
        if failure:
            raise failure

    def stop_asking(self) -> None:
        """From now on `generate` gives only the replies that are on their way."""
        self._is_stopped = True

    @property
    def _connections(self) -> Connections:
        """All calls of `generate` share them, and so `concurrency`. A fork gets its own."""
        if (process := os.getpid()) not in self._by_process:
            opened = Connections(URL(self._url), self._api_key, self._concurrency)
            self._by_process.setdefault(process, opened)
        return self._by_process[process]

    @cached_property
    def _served(self) -> ServedModel:
        start, send = self._connections.start, self._connections.send
        try:
            # No second try: a wrong address should fail at once.
            start(send(f"{self._url}/models", CONNECT_TIMEOUT_S)).result()
        except TransientError as error:
            raise LscgError(f"cannot reach an LLM server at {self._url}: {error}") from None
        models = start(self._retried(self._models)).result()
        for model in models:
            if model.id == self._model or (self._model is None and len(models) == 1):
                return model
        names = ", ".join(model.id for model in models[:10]) or "no model"
        if self._model is None:
            raise LscgError(f"name a model of the server at {self._url}; it has {names}")
        raise LscgError(f"the server at {self._url} does not serve {self._model!r}; it has {names}")

    async def _models(self) -> list[ServedModel]:
        response = await self._send(f"{self._url}/models")
        self._check(response)
        try:
            models = openai_format.read_models(response.content)
        except TransientError as error:
            raise LscgError(f"cannot reach an LLM server at {self._url}: {error}") from None
        if not any(model.may_be_routed for model in models):
            return models
        response = await self._send(f"{self._url.removesuffix('/v1')}/workers")
        if response.status not in _NO_SUCH_ROUTE:
            self._check(response)
        return [openai_format.behind_router(model, response.content) for model in models]

    async def _complete(self, request: Request, served: ServedModel) -> Reply:
        async with self._connections.slots:
            for number in range(1, _TRIES_OF_NULL_CONTENT + 1):
                try:
                    return await self._retried(partial(self._post, request, served))
                except NullContentError as error:
                    empty = error.reply
                if number < _TRIES_OF_NULL_CONTENT:
                    await asyncio.sleep(number * self._first_wait_s)
        return empty

    async def _retried(self, attempt: Callable[[], Awaitable[Result]]) -> Result:
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            stop=tenacity.stop_after_attempt(self._attempts),
            wait=self._wait_s,
            reraise=True,
        )
        try:
            return await retrying(attempt)
        except TransientError as error:
            raise LscgError(
                f"the server at {self._url} failed {self._attempts} times in a row: {error}"
            ) from None

    def _wait_s(self, state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        asked = error.retry_after_s if isinstance(error, TransientError) else 0
        return max(self._backoff(state), min(asked, _LONGEST_WAIT_S))

    async def _tokens_to_suppress(self, banned: Sequence[str], served: ServedModel) -> set[int]:
        if not (served.is_sglang and (texts := texts_to_tokenise(banned))):
            return set()
        body = {"model": served.id, "prompt": texts, "add_special_tokens": False}
        response = await self._send(f"{self._url}/tokenize", body)
        # A proxy or an older server may lack it. The reply is then checked, as on other servers.
        if response.status in _NO_SUCH_ROUTE:
            if not self._warned_of_no_ban:
                self._warned_of_no_ban = True
                logger.warning(
                    "%s refused to tokenise, so it is not told of banned words", self._url
                )
            return set()
        self._check(response)
        return tokens_to_suppress(banned, openai_format.read_tokens(response.content, len(texts)))

    async def _post(self, request: Request, served: ServedModel) -> Reply:
        suppressed = await self._tokens_to_suppress(request.banned, served)
        body = openai_format.chat_body(request, served, suppressed)
        started = time.perf_counter()
        response = await self._send(f"{self._url}/chat/completions", body)
        latency_s = time.perf_counter() - started
        if openai_format.is_overflow(response.status, response.text):
            return Reply("", TOO_LONG, 0, 0, latency_s)
        self._check(response)
        return openai_format.read_reply(response.content, latency_s)

    async def _send(self, url: str, body: object = None) -> Response:
        return await self._connections.send(url, self._timeout_s, body)

    def _check(self, response: Response) -> None:
        if 200 <= response.status < 300:
            return
        # Some servers quote a rejected key back.
        said = response.text.replace(self._api_key, "***") if self._api_key else response.text
        cause = f"HTTP {response.status}: {' '.join(said.split())[:300]}"
        if response.status >= 500 or response.status in (408, 429):
            asked = response.retry_after
            raise TransientError(cause, int(asked) if asked.isdecimal() else 0)
        what = "the API key" if response.status in (401, 403) else "the request"
        raise LscgError(f"the server at {self._url} refused {what}: {cause}")
