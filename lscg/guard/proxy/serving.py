"""Running the app under uvicorn, in one process or several."""

import os
import socket
from collections.abc import Callable
from tempfile import TemporaryDirectory

import uvicorn
from starlette.applications import Starlette
from uvicorn.supervisors import Multiprocess

from lscg.errors import LscgError
from lscg.guard.proxy.records import SHARED_METRICS_VARIABLE

_BACKLOG = 2048
_LAST_REPLIES_S = 30
# Longer than clients keep an idle connection, or one would close just as it is used again.
_KEEP_ALIVE_S = 75
# A worker that is importing torch answers its supervisor late.
_WORKER_SILENCE_S = 120


def listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, OverflowError, TypeError) as error:
        cause = os.strerror(number) if (number := getattr(error, "errno", 0) or 0) > 0 else error
        raise LscgError(f"cannot listen on {host}:{port}: {cause}") from None
    # Connections inherit this. Without it, a token may wait for the last one's acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(create_app: Callable[[], Starlette], listener: socket.socket, workers: int) -> None:
    """Until a signal ends it. With several workers, `create_app` must be fit to pickle."""
    config = uvicorn.Config(
        create_app,
        factory=True,
        workers=workers,
        ws="none",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_S,
        timeout_graceful_shutdown=_LAST_REPLIES_S,
        timeout_worker_healthcheck=_WORKER_SILENCE_S,
    )
    if workers == 1:
        return uvicorn.Server(config).run([listener])
    with TemporaryDirectory(prefix="lscg-metrics-") as folder:
        os.environ[SHARED_METRICS_VARIABLE] = folder
        return Multiprocess(config, [listener]).run()
