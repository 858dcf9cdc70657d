"""Prefect's server, closed to web pages. `python -m flows.prefect_app PORT [bare]` runs it.

It has no login and can run code. CORS alone would still let a page send requests that need no
preflight, or reach it under a name of the page's own that resolves to this machine.
"""

import sys

import uvicorn
from prefect.server.api.server import create_app
from prefect.settings import get_current_settings
from starlette.datastructures import Headers
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from flows.prefect_server import LOOPBACK_NAMES


def only_from(origins: list[str], app: ASGIApp) -> ASGIApp:
    """A program sends no `Origin`. A browser always does when it sends another site's request."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] != "lifespan" and Headers(scope=scope).get("origin") not in (
            None,
            *origins,
        ):
            refusal = PlainTextResponse("lscg's Prefect server takes no other site's requests", 403)
            answer = refusal if scope["type"] == "http" else WebSocketClose()
        await answer(scope, receive, send)

    return guarded


def main(port: int, *, bare: bool) -> None:
    settings = get_current_settings().server
    app = only_from(
        settings.api.cors_allowed_origins.split(","), create_app(final=True, webserver_only=bare)
    )
    uvicorn.run(
        TrustedHostMiddleware(app, allowed_hosts=LOOPBACK_NAMES),
        host="127.0.0.1",
        port=port,
        log_level="warning",
        timeout_keep_alive=settings.api.keepalive_timeout,
    )


if __name__ == "__main__":
    main(int(sys.argv[1]), bare=len(sys.argv) > 2)
