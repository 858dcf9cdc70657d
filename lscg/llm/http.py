"""The engine for SGLang and other OpenAI-compatible servers."""

import asyncio
import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from queue import SimpleQueue
from threading import Event
from typing import Any

from lscg.errors import LscgError
from lscg.llm import openai_format
from lscg.llm.answers import plain_choice
from lscg.llm.bans import texts_to_tokenise, tokens_to_suppress
from lscg.llm.client import NO_SUCH_ROUTE, Client
from lscg.llm.fields import Fields
from lscg.llm.openai_format import NullContentError, ServedModel
from lscg.llm.ordering import cache_order
from lscg.llm.protocol import LENGTH, REFUSED, STOP, TOO_LONG, Reply, Request
from lscg.llm.served_models import find_model, not_served

_TRIES_OF_NULL_CONTENT = 3
_PROBE = Request("Say OK.", temperature=0, max_tokens=16)

logger = logging.getLogger(__name__)


class HttpEngine:
    def __init__(
        self,
        url: str,
        model: str | None,
        *,
        api_key: str | None = None,
        fields: Mapping[str, Any] | None = None,
        thinking: bool | None = None,
        concurrency: int = 8,
        timeout_s: float = 600,
        longest_wait_s: float | None = None,
        attempts: int = 5,
        first_wait_s: float = 1,
    ) -> None:
        """Without a `model`, the server must have only one.

        `timeout_s` is for one try of a request, and `longest_wait_s` for all its tries together.
        """
        self._client = Client(
            url,
            api_key=api_key,
            concurrency=concurrency,
            timeout_s=timeout_s,
            longest_wait_s=longest_wait_s,
            attempts=attempts,
            first_wait_s=first_wait_s,
        )
        self._model, self._fields = model, Fields(fields or {}, thinking)
        self._concurrency, self._first_wait_s = concurrency, first_wait_s
        self._warnings: set[str] = set()
        self._has_answered = False

    @property
    def model(self) -> str:
        return self._served.id

    @property
    def context_window(self) -> int | None:
        # Only a call can show that a model which is not listed is there.
        if self._served.unlisted_among is not None and not self._has_answered:
            [(_, reply)] = self.generate([_PROBE])
            if reply.finish_reason == REFUSED:
                raise LscgError(f"{self._client} refuses even a harmless prompt")
        return self._served.max_model_len

    @property
    def changed_fields(self) -> dict[str, str | None]:
        """Each field that the server refused, with its new name, or None if it is left out."""
        return dict(self._fields.changed)

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        served, connections = self._served, self._client.connections
        waiting = iter(cache_order(requests, self._concurrency))
        running: dict[Future[Reply], int] = {}
        finished: SimpleQueue[Future[Reply]] = SimpleQueue()
        failure: BaseException | None = None
        failed = Event()
        try:
            while True:
                # After a failure nothing new starts, but replies on their way are still kept.
                room = 0 if failure or self._client.is_stopped else self._concurrency - len(running)
                for position in islice(waiting, room):
                    call = connections.start(self._complete(requests[position], served, failed))
                    running[call] = position
                    call.add_done_callback(finished.put)
                if not running:
                    break
                position = running.pop(call := finished.get())
                if error := call.exception():
                    failure = failure or error
                    failed.set()
                else:
                    yield position, call.result()
        finally:
            for call in running:
                call.cancel()
        if failure:
            raise failure

    def stop_asking(self) -> None:
        """From now on `generate` gives only the replies that are on their way."""
        self._client.is_stopped = True

    @cached_property
    def _served(self) -> ServedModel:
        return self._client.connections.start(find_model(self._client, self._model)).result()

    async def _complete(self, request: Request, served: ServedModel, failed: Event) -> Reply:
        async with self._client.turn():
            for number in range(1, _TRIES_OF_NULL_CONTENT + 1):
                try:
                    return await self._client.retried(partial(self._post, request, served), failed)
                except NullContentError as error:
                    empty = error.reply
                if number < _TRIES_OF_NULL_CONTENT:
                    await asyncio.sleep(number * self._first_wait_s)
        return empty

    async def _post(self, request: Request, served: ServedModel) -> Reply:
        suppressed = await self._tokens_to_suppress(request.banned, served)
        usual = openai_format.chat_body(request, served, suppressed)
        while True:
            body, started = self._fields.applied_to(usual), time.perf_counter()
            response = await self._client.send(self._client.address.route("chat/completions"), body)
            latency_s, refusal = time.perf_counter() - started, response.refusal
            if refusal and refusal.is_overflow:
                return Reply("", TOO_LONG, 0, 0, latency_s)
            if refusal and refusal.is_of_the_length:
                self._has_answered = True
                return Reply("", LENGTH, 0, 0, latency_s)
            if refusal and refusal.is_of_the_prompt:
                self._warn("refused a prompt", self._client.quoted(refusal))
                return Reply("", REFUSED, 0, 0, latency_s)
            if not (refusal and self._fields.give_way(refusal, body)):
                break
        if refusal and refusal.is_of_the_model and served.unlisted_among is not None:
            raise not_served(self._client, served.id, served.unlisted_among)
        self._client.check(response)
        self._has_answered = True
        if served.unlisted_among:
            self._warn(f"answers to {served.id!r}, but lists only {served.unlisted_among}")
        self._fields.report(str(self._client.address))
        limit = body.get("max_completion_tokens") or body.get("max_tokens")
        reply = openai_format.read_reply(response.content, latency_s, limit)
        if not served.is_sglang and openai_format.was_cut(request, reply.prompt_tokens):
            self._warn("cut a prompt, which counts as too long: raise its context length")
            return Reply("", TOO_LONG, reply.prompt_tokens, 0, latency_s)
        # In "not followed", the chance of the last word says nothing.
        is_plain = request.weighed and plain_choice(reply.text, request.choices)
        if not (is_plain and reply.finish_reason == STOP):
            return reply
        if not (shares := openai_format.shares_of_choices(response.content, request.choices)):
            self._warn("gives no log-probabilities, so each of its answers counts as certain")
            return reply
        return replace(reply, text=repr(shares[0]), shares=shares)

    async def _tokens_to_suppress(self, banned: Sequence[str], served: ServedModel) -> set[int]:
        if not (served.is_sglang and (texts := texts_to_tokenise(banned))):
            return set()
        body = {"model": served.id, "prompt": texts, "add_special_tokens": False}
        response = await self._client.send(self._client.address.route("tokenize"), body)
        # A proxy or an older server may lack it. The reply is then checked, as on other servers.
        if response.status in NO_SUCH_ROUTE:
            self._warn("refused to tokenise, so it is not told of banned words")
            return set()
        self._client.check(response)
        return tokens_to_suppress(banned, openai_format.read_tokens(response.content, len(texts)))

    def _warn(self, what: str, cause: str = "") -> None:
        if what not in self._warnings:
            self._warnings.add(what)
            logger.warning("%s %s%s", self._client, what, cause and f": {cause}")
