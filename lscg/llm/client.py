"""Requests to one server: tried again while that may help, and never for longer than allowed."""

import asyncio
import os
import re
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from threading import Event
from typing import TypeVar

import tenacity
from yarl import URL

from lscg.errors import LscgError
from lscg.llm.address import SECRET_NAME, Address
from lscg.llm.connections import Connections, Response
from lscg.llm.openai_format import TransientError
from lscg.llm.refusals import Refusal

NO_SUCH_ROUTE = (400, 403, 404, 405, 422, 501)
_LONGEST_PAUSE_S = 60

Result = TypeVar("Result")


class Client:
    def __init__(
        self,
        url: str,
        *,
        api_key: str | None,
        concurrency: int,
        timeout_s: float,
        longest_wait_s: float | None,
        attempts: int,
        first_wait_s: float,
    ) -> None:
        self.address = Address(url)
        self._api_key = (api_key or "").strip()
        if not re.fullmatch(r"[!-~]*", self._api_key):
            raise LscgError("the API key holds a space or a character that is not ASCII")
        self._concurrency, self._timeout_s, self._attempts = concurrency, timeout_s, attempts
        # Room for every pause of a restart, but a server that hangs is waited for only twice.
        self._longest_wait_s = longest_wait_s or 2 * timeout_s + attempts * _LONGEST_PAUSE_S
        self._backoff = tenacity.wait_exponential(multiplier=first_wait_s, max=_LONGEST_PAUSE_S)
        self.is_stopped = False
        """Once set, nothing more is sent."""
        self._by_process: dict[int, Connections] = {}

    def __str__(self) -> str:
        return f"the server at {self.address}"

    @property
    def connections(self) -> Connections:
        """All requests share them, and so `concurrency`. A fork gets its own."""
        if (process := os.getpid()) not in self._by_process:
            opened = Connections(self.address, self._api_key, self._concurrency)
            self._by_process.setdefault(process, opened)
        return self._by_process[process]

    async def send(self, url: URL, body: object = None, timeout_s: float = 0) -> Response:
        if self.is_stopped:
            raise LscgError("the run has ended")
        return await self.connections.send(url, timeout_s or self._timeout_s, body)

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """A place among the requests in flight, for the longest wait at most."""
        async with self.connections.slots:
            try:
                async with asyncio.timeout(self._longest_wait_s):
                    yield
            except TimeoutError:
                waited = f"{self._longest_wait_s:g} s"
                raise LscgError(f"{self} timed out: no reply within {waited}") from None

    async def retried(
        self, attempt: Callable[[], Awaitable[Result]], given_up: Event | None = None
    ) -> Result:
        """Once `given_up` is set, no further try is made."""
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(TransientError),
            stop=tenacity.stop_after_attempt(self._attempts)
            | tenacity.stop_before_delay(self._longest_wait_s),
            wait=self._pause_s,
            sleep=partial(self._pause, given_up or Event()),
            reraise=True,
        )
        try:
            return await retrying(attempt)
        except TransientError as error:
            tries = retrying.statistics["attempt_number"]
            times = f" {tries} times in a row" if tries > 1 else ""
            raise LscgError(f"{self} failed{times}: {error}") from None

    def check(self, response: Response) -> None:
        """Raises the response's error, with the server's own words."""
        if not (refusal := response.refusal):
            return
        cause = f"HTTP {response.status}: {self.quoted(refusal)}"
        # Without a tunnel, a proxy's own error page comes as if from the server.
        proxy = self.address.proxy if self.address.url.scheme == "http" else None
        suspect = None if refusal.is_json else proxy
        if suspect:
            cause = f"through the proxy {suspect.host}:{suspect.port}, {cause}"
        if refusal.is_transient:
            asked = response.retry_after
            raise TransientError(cause, int(asked) if re.fullmatch("[0-9]{1,9}", asked) else 0)
        if refusal.is_of_the_quota:
            raise LscgError(f"{self} says that the quota is spent: {cause}")
        is_of_the_key = refusal.status in (401, 403) and not suspect
        raise LscgError(f"{self} refused the {'API key' if is_of_the_key else 'request'}: {cause}")

    def quoted(self, refusal: Refusal) -> str:
        """The server's words, short and safe to print. Some quote a key or the address back."""
        said, query = refusal.said, self.address.url.query
        secrets = [value for name, value in query.items() if SECRET_NAME.search(name)]
        for secret in filter(None, [self._api_key, *secrets]):
            said = said.replace(secret, "***")
        printable = "".join(char if char.isprintable() else " " for char in said[:1000])
        return " ".join(printable.split())[:300]

    async def _pause(self, given_up: Event, seconds: float) -> None:
        end = time.monotonic() + seconds
        while not (self.is_stopped or given_up.is_set()) and (left := end - time.monotonic()) > 0:
            await asyncio.sleep(min(left, 0.2))
        if given_up.is_set():
            raise LscgError("another request has failed")

    def _pause_s(self, state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        asked = error.retry_after_s if isinstance(error, TransientError) else 0
        return max(self._backoff(state), min(asked, _LONGEST_PAUSE_S))
