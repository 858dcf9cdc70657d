"""The Python face of `lscg guard`."""

import asyncio
from collections.abc import AsyncGenerator, Mapping
from typing import Any, Self

from lscg.guard.call import Call
from lscg.guard.checks import Checks, OnViolation, Policy, Settings, prepare
from lscg.guard.upstream import Envelope, Upstream
from lscg.llm import DEFAULT_TIMEOUT_S
from lscg.rewrite.models import Models
from lscg.rules.pool import RulePool
from lscg.words.wordlist import WordList


class Guard:
    """Sends chat requests to the server `upstream`, and keeps its replies within words and rules.

    Requests and replies are OpenAI's JSON, as dicts. The other arguments are the flags of
    `lscg guard`. `llm`, `model` and `request` name the model that judges and rewrites, as for
    `RuleChecker`. A request that gets no reply raises `GuardError`.
    """

    def __init__(
        self,
        upstream: str,
        *,
        words: WordList | None = None,
        rules: RulePool | None = None,
        on_violation: OnViolation = "mask",
        k: int = 5,
        revisions: int = 2,
        threshold: float | None = None,
        fail_open: bool = False,
        llm: str | None = None,
        model: str | None = None,
        request: Mapping[str, Any] | None = None,
        timeout: float = DEFAULT_TIMEOUT_S,
    ) -> None:
        if not (isinstance(words, WordList | None) and isinstance(rules, RulePool | None)):
            raise TypeError("words takes a WordList, and rules a RulePool")
        self._checks = Checks(
            Policy(words, rules),
            Settings(on_violation, k, revisions, fail_open, timeout, threshold),
            Models(llm, model, request, timeout, is_shared=True),
        )
        self._upstream = Upstream(upstream, timeout)

    async def complete(
        self, request: Mapping[str, Any], *, headers: Mapping[str, str] | None = None
    ) -> dict[str, Any]:
        """The whole reply. `headers` go to the server, such as `Authorization`."""
        return await self._call(dict(request), headers).complete()

    def stream(
        self, request: Mapping[str, Any], *, headers: Mapping[str, str] | None = None
    ) -> AsyncGenerator[dict[str, Any]]:
        """The reply's chunks. Closing the generator cancels the call."""
        return self._call({**request, "stream": True}, headers).stream()

    async def aclose(self) -> None:
        await self._upstream.aclose()

    async def __aenter__(self) -> Self:
        await asyncio.to_thread(prepare, *self._checks.policy)
        await asyncio.to_thread(self._checks.prepare_judge)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def _call(self, request: dict[str, Any], headers: Mapping[str, str] | None) -> Call:
        return Call(self._checks, self._upstream, request, Envelope(headers or {}))
