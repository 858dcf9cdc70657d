"""Replies, streams and errors as HTTP responses."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing

from starlette.responses import Response
from starlette.types import Send

from lscg.errors import LscgError
from lscg.guard.upstream import Envelope
from lscg.guard.wire import GuardError, Json, encoded, refusal

logger = logging.getLogger(__name__)


def json_response(body: object, headers: Mapping[str, str] | None = None) -> Response:
    return Response(encoded(body), 200, {**(headers or {}), "content-type": "application/json"})


def error_response(error: GuardError) -> Response:
    return Response(error.body, error.status, error.headers, "application/json")


def as_guard_error(error: Exception) -> GuardError:
    """Whatever went wrong, nothing unchecked leaves."""
    if isinstance(error, GuardError):
        return error
    # Another library's message may quote the text.
    cause = str(error) if isinstance(error, LscgError) else type(error).__name__
    logger.warning("a request could not be checked: %s", cause)
    return refusal(502, "check_failed", f"the request could not be checked: {cause}")


class EventStream:
    """A stream of chunks. It starts with the first, so that an earlier error keeps its status."""

    def __init__(self, send: Send, envelope: Envelope, timeout_s: float) -> None:
        self._send, self._envelope, self._timeout_s = send, envelope, timeout_s
        self.has_started = False

    async def pour(self, chunks: AsyncGenerator[Json]) -> None:
        async with aclosing(chunks):
            async for chunk in chunks:
                await self._write(encoded(chunk), is_last=False)

    async def end(self, error: GuardError | None = None) -> None:
        """An error's body may have several lines, and each needs its own `data:`."""
        data = b"\ndata: ".join(error.body.splitlines()) if error else b"[DONE]"
        await self._write(data, is_last=True)

    async def _write(self, data: bytes, *, is_last: bool) -> None:
        if not self.has_started:
            self.has_started = True
            own = {"content-type": "text/event-stream", "cache-control": "no-cache"}
            headers = (self._envelope.reply_headers | own).items()
            raw = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers]
            await self._send({"type": "http.response.start", "status": 200, "headers": raw})
        body = b"data: " + data + b"\n\n"
        # A client that stops reading would else keep its place and its upstream call for ever.
        async with asyncio.timeout(self._timeout_s):
            await self._send({"type": "http.response.body", "body": body, "more_body": not is_last})
