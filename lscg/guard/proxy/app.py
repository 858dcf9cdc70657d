"""The guard's routes. Any other is refused, since it would reach the model unchecked."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from urllib.parse import quote

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from lscg.guard.call import Call
from lscg.guard.checks import Checks
from lscg.guard.proxy import litellm
from lscg.guard.proxy.admission import Admission
from lscg.guard.proxy.records import Records
from lscg.guard.proxy.reloading import Source
from lscg.guard.proxy.responses import EventStream, as_guard_error, error_response, json_response
from lscg.guard.review import Review
from lscg.guard.upstream import Envelope, Upstream
from lscg.guard.wire import GuardError, Json, object_in, refusal


def create_app(
    checks: Checks,
    upstream: Upstream,
    records: Records,
    sources: Sequence[Source],
    *,
    most_requests: int,
    largest_body_mb: int,
) -> Starlette:
    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        watchers = [asyncio.create_task(source.watch(checks, records)) for source in sources]
        yield
        for watcher in watchers:
            watcher.cancel()
        await upstream.aclose()

    async def models(request: Request) -> Response:
        envelope, name = _envelope(request), request.path_params.get("name")
        if name is not None and {"", ".", ".."} & set(name.split("/")):
            return await refuse(request)
        try:
            body = await upstream.get(f"models/{quote(name, '')}" if name else "models", envelope)
        except GuardError as error:
            return error_response(error)
        return Response(body, 200, envelope.reply_headers)

    async def guardrail(request: Request) -> Response:
        with records.recording("litellm") as record:
            try:
                asked = await _json_of(request)
                review = Review(checks, asked)
                record.report = review.report
                record.request = asked | {"messages": asked.get("structured_messages")}
                response = json_response(await litellm.answer(asked, review))
            except Exception as error:
                response = error_response(as_guard_error(error))
            record.status = response.status_code
        return response

    async def health(_: Request) -> Response:
        sizes = {name: len(own or ()) for name, own in checks.policy._asdict().items()}
        stale = {source.name: source.error for source in sources if source.error}
        return json_response({"status": "ok", **sizes, "reload_errors": stale})

    async def metrics(_: Request) -> Response:
        return Response(records.metrics(), media_type=CONTENT_TYPE_LATEST)

    async def refuse(request: Request, _: Exception | None = None) -> Response:
        served = "POST /v1/chat/completions and GET /v1/models"
        error = refusal(
            404, "route_not_guarded", f"this route would bypass the guard: use {served}"
        )
        records.refused(error)
        return error_response(error)

    routes = [
        Route("/v1/chat/completions", _Chat(checks, upstream, records), methods=["POST"]),
        Route("/v1/models", models),
        Route("/v1/models/{name:path}", models),
        Route(litellm.ROUTE, guardrail, methods=["POST"]),
        Route("/health", health),
        Route("/metrics", metrics),
    ]
    admission = Middleware(
        Admission, most_requests=most_requests, largest_body_mb=largest_body_mb, records=records
    )
    return Starlette(
        routes=routes,
        middleware=[admission],
        exception_handlers={404: refuse, 405: refuse},
        lifespan=lifespan,
    )


class _Chat:
    """A plain ASGI endpoint, since only the call's first chunk or error decides the response."""

    def __init__(self, checks: Checks, upstream: Upstream, records: Records) -> None:
        self._checks, self._upstream, self._records = checks, upstream, records

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        envelope, response, failure = _envelope(request), None, None
        stream = EventStream(send, envelope, self._checks.settings.timeout_s)
        # The record is written first, so that a client that has its reply finds it in the log.
        with self._records.recording("chat") as record:
            try:
                record.request = await _json_of(request)
                call = Call(self._checks, self._upstream, record.request, envelope)
                record.report = call.report
                if record.request.get("stream"):
                    await stream.pour(call.stream())
                else:
                    response = json_response(await call.complete(), envelope.reply_headers)
                record.status, record.reply = 200, call.reply
            except Exception as error:
                failure = as_guard_error(error)
                # A client takes JSON with status 200, in a stream's place, for a success.
                is_event = record.request.get("stream") and failure.status == 200
                response = None if stream.has_started or is_event else error_response(failure)
                record.status = 502 if failure.status == 200 else failure.status
        with suppress(TimeoutError):
            await (response(scope, receive, send) if response else stream.end(failure))


def _envelope(request: Request) -> Envelope:
    return Envelope(request.headers, request.query_params.multi_items())


async def _json_of(request: Request) -> Json:
    if (body := object_in(await request.body())) is None:
        raise refusal(400, "invalid_request", "the request's body is not a JSON object")
    return body
