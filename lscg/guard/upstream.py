"""The chat server behind the guard."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import aiohttp

from lscg.guard.events import EventReader
from lscg.guard.wire import GuardError, Json, encoded, object_in, objects, refusal, unreadable
from lscg.llm.address import Address
from lscg.llm.connections import CONNECT_TIMEOUT_S, certificates
from lscg.reading.tables import names

LARGEST_REPLY_MB = 64
_AFTER_THE_END_S = 0.02
_PING = re.compile(rb'\{\s*"type"\s*:\s*"ping"\s*\}')
# These describe one connection or one encoding of the body, and the next hop has its own.
_NOT_PASSED_ON = names(
    "accept-encoding connection content-encoding content-length date expect host keep-alive "
    "proxy-authenticate proxy-authorization proxy-connection server te trailer "
    "transfer-encoding upgrade"
)


@dataclass
class Envelope:
    """What HTTP carries beside the bodies of one request and its reply."""

    headers: Mapping[str, str] = field(default_factory=dict)
    query: Sequence[tuple[str, str]] = ()
    reply_headers: dict[str, str] = field(default_factory=dict)


class WholeReply(Json):
    """A reply that came in one piece, even if a stream was asked for."""


class ChatServer(Protocol):
    def chat(self, request: Json, envelope: Envelope) -> AsyncGenerator[Json]:
        """Yield a stream's chunks, or one `WholeReply`. Closing it cancels the call."""
        ...


class Upstream:
    def __init__(self, url: str, timeout_s: float) -> None:
        self.address, self._timeout_s = Address(url), timeout_s
        self._proxy = self.address.proxy
        self._certificates = certificates() if self.address.url.scheme == "https" else True

    async def chat(self, request: Json, envelope: Envelope) -> AsyncGenerator[Json]:
        async with self._response("chat/completions", envelope, request) as response:
            is_events = response.content_type == "text/event-stream"
            if not is_events and (
                response.content_type.endswith("json") or not request.get("stream")
            ):
                yield WholeReply(_checked(await self._content(response)))
                return
            finished: dict[int, bool] = {}
            async for data in self._events(response):
                if data == b"[DONE]":
                    # Only a connection whose body has ended can serve the next request.
                    with suppress(TimeoutError, aiohttp.ClientError):
                        await asyncio.wait_for(response.content.readany(), _AFTER_THE_END_S)
                    return
                chunk = _checked(data)
                for choice in chunk["choices"]:
                    index = choice.get("index") or 0
                    finished[index] = finished.get(index) or bool(choice.get("finish_reason"))
                yield chunk
            if not (finished and all(finished.values())):
                raise unreadable("a stream that stops before its end")

    async def get(self, route: str, envelope: Envelope) -> bytes:
        async with self._response(route, envelope) as response:
            return await self._content(response)

    async def aclose(self) -> None:
        if session := self.__dict__.pop("_session", None):
            await session.close()

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, ssl=self._certificates),
            proxy=self._proxy,
            # A jar would send one caller's cookies with the next caller's request.
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=None, sock_connect=CONNECT_TIMEOUT_S),
        )

    @asynccontextmanager
    async def _response(
        self, route: str, envelope: Envelope, body: Json | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        url = self.address.route(route)
        headers = _passed_on(envelope.headers) | {"content-type": "application/json"}
        if url.user or url.password:
            headers.pop("authorization", None)
        try:
            async with asyncio.timeout(self._timeout_s):
                response = await self._session.request(
                    "GET" if body is None else "POST",
                    url.with_query(envelope.query).update_query(url.query),
                    data=None if body is None else encoded(body),
                    headers=headers,
                    allow_redirects=False,
                )
            async with response:
                # Latin-1 is how a server's library takes bytes as they are.
                raw = {
                    name.decode("latin-1"): own.decode("latin-1")
                    for name, own in response.raw_headers
                }
                envelope.reply_headers = _passed_on(raw)
                if response.status >= 400:
                    content = await self._content(response)
                    message = f"the upstream server said HTTP {response.status}"
                    raise GuardError(message, response.status, content, envelope.reply_headers)
                if response.status >= 300:
                    raise unreadable("a redirect, which would lead the client past the guard")
                yield response
        except TimeoutError:
            cause = f"the upstream server at {self.address} timed out"
            raise refusal(504, "upstream_timeout", cause) from None
        except aiohttp.ClientError as error:
            # The error's own text may hold the address's password, or a part of the reply.
            what = (
                "can't be reached"
                if isinstance(error, aiohttp.ClientConnectorError)
                else "broke off"
            )
            cause = f"the upstream server at {self.address} {what} ({type(error).__name__})"
            raise refusal(502, "upstream_failed", cause) from None

    async def _content(self, response: aiohttp.ClientResponse) -> bytes:
        content = bytearray()
        async with asyncio.timeout(self._timeout_s):
            while piece := await _piece(response):
                content += piece
        return bytes(content)

    async def _events(self, response: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
        reader, piece = EventReader(), b"more"
        while piece:
            events: list[bytes] = []
            # Keep-alives don't count as an answer, or a wait could last for ever.
            async with asyncio.timeout(self._timeout_s):
                while piece and not events:
                    piece = await _piece(response)
                    read = reader.feed(piece) if piece else reader.close()
                    events = [data for data in read if not _PING.fullmatch(data)]
            for data in events:
                yield data


async def _piece(response: aiohttp.ClientResponse) -> bytes:
    piece = await response.content.readany()
    if response.content.total_bytes > LARGEST_REPLY_MB * 2**20:
        raise unreadable(f"a reply of over {LARGEST_REPLY_MB} MB")
    return piece


def _passed_on(headers: Mapping[str, str]) -> dict[str, str]:
    lowered = {name.lower(): value for name, value in headers.items()}
    return {name: value for name, value in lowered.items() if name not in _NOT_PASSED_ON}


def _checked(content: bytes) -> Json:
    """A reply or a chunk, with a list of `choices`."""
    if (reply := object_in(content)) is None:
        raise unreadable("a reply that is not a JSON object")
    if error := reply.get("error"):
        # Without any choices beside it, which hold the model's text.
        raise GuardError("the upstream server sent an error", 200, encoded({"error": error}))
    choices = reply.get("choices") or []
    is_chat = ("choices" in reply or "usage" in reply) and objects(choices) == choices
    if not (is_chat and all(isinstance(choice.get("index") or 0, int) for choice in choices)):
        raise unreadable("JSON that is no chat completion")
    return reply | {"choices": choices}
