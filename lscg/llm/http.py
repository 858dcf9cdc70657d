"""The engine for SGLang and other OpenAI-compatible servers."""

import logging
import re
import ssl
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import islice
from queue import LifoQueue, SimpleQueue
from threading import Thread
from typing import Any, TypeVar

import httpx
import tenacity

from lscg.errors import LscgError, first_line
from lscg.llm import openai_format
from lscg.llm.bans import tokens_to_suppress
from lscg.llm.openai_format import NullContentError, ServedModel, TransientError
from lscg.llm.ordering import cache_order
from lscg.llm.protocol import TOO_LONG, Reply, Request

_CONNECT_TIMEOUT_S = 10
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
        self._url = url.rstrip("/") + ("" if httpx.URL(url).path.strip("/") else "/v1")
        self._model = model
        self._api_key = (api_key or "").strip()
        if not re.fullmatch(r"[!-~]*", self._api_key):
            raise LscgError("the API key holds a space or a character that is not ASCII")
        self._concurrency = concurrency
        self._timeout_s = timeout_s
        self._attempts, self._first_wait_s = attempts, first_wait_s
        self._warned_of_no_ban = False
        self._idle_clients: LifoQueue[httpx.Client | None] = LifoQueue()
        for _ in range(concurrency):
            self._idle_clients.put(None)
        self._backoff = tenacity.wait_exponential(multiplier=first_wait_s, max=_LONGEST_WAIT_S)

    @property
    def model(self) -> str:
        return self._served.id

    @property
    def context_window(self) -> int | None:
        return self._served.max_model_len

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        served = self._served
        waiting = iter(cache_order(requests, self._concurrency))
        started: SimpleQueue[int | None] = SimpleQueue()
        finished: SimpleQueue[tuple[int, Reply | Exception]] = SimpleQueue()

        def work() -> None:
            while (position := started.get()) is not None:
                try:
                    with self._idle_client() as client:
                        finished.put((position, self._complete(client, requests[position], served)))
                except Exception as error:
                    finished.put((position, error))

        workers = running = 0
        failure: Exception | None = None
        try:
            while True:
                # After a failure nothing new starts, but replies on their way are still kept.
                for position in islice(waiting, 0 if failure else self._concurrency - running):
                    started.put(position)
                    running += 1
                    if running > workers:
                        # Not an executor, whose threads would hold up Ctrl-C until a reply comes.
                        Thread(target=work, daemon=True).start()
                        workers += 1
                if not running:
                    break
                position, outcome = finished.get()
                running -= 1
                if isinstance(outcome, Exception):
                    failure = failure or outcome
                else:
                    yield position, outcome
        finally:
            for _ in range(workers):
                started.put(None)
        if failure:
            raise failure

    @cached_property
    def _served(self) -> ServedModel:
        with self._client() as client:
            try:
                # No second try: a wrong address should fail at once.
                self._send(client, "GET", f"{self._url}/models", timeout=_CONNECT_TIMEOUT_S)
            except TransientError as error:
                raise LscgError(f"cannot reach an LLM server at {self._url}: {error}") from None
            models = self._retried(partial(self._models, client))
        for model in models:
            if model.id == self._model or (self._model is None and len(models) == 1):
                return model
        names = ", ".join(model.id for model in models[:10]) or "no model"
        if self._model is None:
            raise LscgError(f"name a model of the server at {self._url}; it has {names}")
        raise LscgError(f"the server at {self._url} does not serve {self._model!r}; it has {names}")

    def _models(self, client: httpx.Client) -> list[ServedModel]:
        response = self._send(client, "GET", f"{self._url}/models")
        self._check(response)
        try:
            models = openai_format.read_models(response.content)
        except TransientError as error:
            raise LscgError(f"cannot reach an LLM server at {self._url}: {error}") from None
        if not any(model.may_be_routed for model in models):
            return models
        response = self._send(client, "GET", f"{self._url.removesuffix('/v1')}/workers")
        if response.status_code not in _NO_SUCH_ROUTE:
            self._check(response)
        return [openai_format.behind_router(model, response.content) for model in models]

    @contextmanager
    def _idle_client(self) -> Iterator[httpx.Client]:
        """Wait for one of the `concurrency` clients, which all calls of `generate` share.

        Each has one connection, since a pool's cost per request grows with its connections.
        """
        client = self._idle_clients.get()
        try:
            if client is None:
                client = self._client()
                weakref.finalize(self, client.close)
            yield client
        finally:
            self._idle_clients.put(client)

    def _client(self) -> httpx.Client:
        return httpx.Client(
            headers={"Authorization": f"Bearer {self._api_key}"} if self._api_key else {},
            timeout=httpx.Timeout(self._timeout_s, connect=_CONNECT_TIMEOUT_S),
            verify=self._certificates,
        )

    @cached_property
    def _certificates(self) -> ssl.SSLContext:
        return httpx.create_ssl_context()

    def _complete(self, client: httpx.Client, request: Request, served: ServedModel) -> Reply:
        for number in range(1, _TRIES_OF_NULL_CONTENT + 1):
            try:
                return self._retried(partial(self._post, client, request, served))
            except NullContentError as error:
                empty = error.reply
            if number < _TRIES_OF_NULL_CONTENT:
                time.sleep(number * self._first_wait_s)
        return empty

    def _retried(self, attempt: Callable[[], Result]) -> Result:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            stop=tenacity.stop_after_attempt(self._attempts),
            wait=self._wait_s,
            reraise=True,
        )
        try:
            return retrying(attempt)
        except TransientError as error:
            raise LscgError(
                f"the server at {self._url} failed {self._attempts} times in a row: {error}"
            ) from None

    def _wait_s(self, state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        asked = error.retry_after_s if isinstance(error, TransientError) else 0
        return max(self._backoff(state), min(asked, _LONGEST_WAIT_S))

    def _tokenise(self, client: httpx.Client, texts: list[str]) -> list[list[int]]:
        body = {"model": self._served.id, "prompt": texts, "add_special_tokens": False}
        response = self._send(client, "POST", f"{self._url}/tokenize", json=body)
        # A proxy or an older server may lack it. The reply is then checked, as on other servers.
        if response.status_code in _NO_SUCH_ROUTE:
            if not self._warned_of_no_ban:
                self._warned_of_no_ban = True
                logger.warning(
                    "%s refused to tokenise, so it is not told of banned words", self._url
                )
            return [[] for _ in texts]
        self._check(response)
        return openai_format.read_tokens(response.content, len(texts))

    def _post(self, client: httpx.Client, request: Request, served: ServedModel) -> Reply:
        banned = request.banned if served.is_sglang else ()
        suppressed = tokens_to_suppress(banned, partial(self._tokenise, client))
        body = openai_format.chat_body(request, served, suppressed)
        started = time.perf_counter()
        response = self._send(client, "POST", f"{self._url}/chat/completions", json=body)
        latency_s = time.perf_counter() - started
        if response.is_error and openai_format.is_overflow(response.status_code, response.text):
            return Reply("", TOO_LONG, 0, 0, latency_s)
        self._check(response)
        return openai_format.read_reply(response.content, latency_s)

    def _send(self, client: httpx.Client, method: str, url: str, **options: Any) -> httpx.Response:
        try:
            return client.request(method, url, **options)
        except httpx.RequestError as error:
            raise TransientError(first_line(error)) from None

    def _check(self, response: httpx.Response) -> None:
        if response.is_success:
            return
        # Some servers quote a rejected key back.
        said = response.text.replace(self._api_key, "***") if self._api_key else response.text
        cause = f"HTTP {response.status_code}: {' '.join(said.split())[:300]}"
        if response.is_server_error or response.status_code in (408, 429):
            retry_after = response.headers.get("Retry-After", "")
            raise TransientError(cause, int(retry_after) if retry_after.isdecimal() else 0)
        what = "the API key" if response.status_code in (401, 403) else "the request"
        raise LscgError(f"the server at {self._url} refused {what}: {cause}")
