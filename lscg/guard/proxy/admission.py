"""What happens around every request: its limits, and its end when the client leaves."""

import asyncio
from contextlib import suppress

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lscg.guard.proxy.records import Records
from lscg.guard.proxy.responses import error_response
from lscg.guard.wire import GuardError, refusal

_UPLOAD_TIMEOUT_S = 60


class Admission:
    def __init__(
        self, app: ASGIApp, *, most_requests: int, largest_body_mb: int, records: Records
    ) -> None:
        self._app, self._records = app, records
        self._most_requests, self._largest_body_mb = most_requests, largest_body_mb
        self._requests = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A busy guard must still answer those who watch it.
        if scope["type"] != "http" or scope["path"] in ("/health", "/metrics"):
            return await self._app(scope, receive, send)
        self._requests += 1
        try:
            body = await self._admitted(Request(scope, receive))
        except GuardError as error:
            self._records.refused(error)
            await error_response(error)(scope, receive, send)
        except ClientDisconnect:
            pass
        else:
            await self._until_the_client_leaves(scope, body, receive, send)
        finally:
            self._requests -= 1

    async def _admitted(self, request: Request) -> bytes:
        if self._requests > self._most_requests:
            cause = f"{self._most_requests:,} requests are in flight: raise --max-requests"
            raise refusal(503, "too_many_requests", cause)
        limit, body = self._largest_body_mb * 2**20, bytearray()
        cause = f"the request is larger than {self._largest_body_mb} MB: raise --max-body-mb"
        if int(request.headers.get("content-length", 0)) > limit:
            raise refusal(413, "request_too_large", cause)
        with suppress(TimeoutError):
            async with asyncio.timeout(_UPLOAD_TIMEOUT_S):
                async for piece in request.stream():
                    body += piece
                    if len(body) > limit:
                        raise refusal(413, "request_too_large", cause)
                return bytes(body)
        raise refusal(
            408, "request_timeout", f"the request took over {_UPLOAD_TIMEOUT_S} s to arrive"
        )

    async def _until_the_client_leaves(
        self, scope: Scope, body: bytes, receive: Receive, send: Send
    ) -> None:
        """Starlette would notice only at its next write, which may be minutes away."""

        async def replay() -> Message:
            return {"type": "http.request", "body": body}

        work = asyncio.ensure_future(self._app(scope, replay, send))
        # With the body read, the only message left is the one that ends the request.
        leaving = asyncio.ensure_future(receive())
        try:
            await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            leaving.cancel()
            work.cancel()
            with suppress(asyncio.CancelledError):
                await work
