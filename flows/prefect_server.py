"""The Prefect server that a flow reports to."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import filelock
import httpx
from prefect.settings import PREFECT_API_URL, get_current_settings, temporary_settings

from lscg.errors import LscgError, first_line
from pipeline import paths
from pipeline.servers.processes import free_port, started_server

LOOPBACK_NAMES = ("127.0.0.1", "localhost")

_START_TIMEOUT_S = 300
_SERVED = paths.RUNS / "served.url"


@contextmanager
def reporting_to_prefect() -> Iterator[None]:
    """To PREFECT_API_URL, or else to the workspace's `lscg serve`, or else to a temporary one."""
    with ExitStack() as stack:
        url = configured_url() or _served_url()
        if url is None:
            url = stack.enter_context(started_prefect(free_port(), bare=True))
        with temporary_settings({PREFECT_API_URL: url}):
            yield


def configured_url() -> str | None:
    if url := get_current_settings().api.url:
        try:
            httpx.get(f"{url.rstrip('/')}/health", timeout=10)
        except (httpx.RequestError, httpx.InvalidURL) as error:
            raise LscgError(
                f"cannot reach the Prefect server at {url}: {first_line(error)}. "
                "Start it, or unset PREFECT_API_URL"
            ) from None
    return url


@contextmanager
def served(port: int) -> Iterator[str]:
    """A server with its UI and scheduler, which the workspace's other runs will find."""
    if url := _served_url():
        raise LscgError(f"this workspace is served already, at {url.removesuffix('/api')}")
    with started_prefect(free_port(port)) as url, filelock.FileLock(_SERVED.with_suffix(".lock")):
        _SERVED.write_text(url)
        yield url


def _served_url() -> str | None:
    if not _SERVED.exists():
        return None
    try:
        # A lock that is free was left by a server that has gone, and its port may be another's.
        with filelock.FileLock(_SERVED.with_suffix(".lock"), blocking=False):
            return None
    except filelock.Timeout:
        return _SERVED.read_text()


@contextmanager
def started_prefect(port: int, *, bare: bool = False) -> Iterator[str]:
    """A bare one has no UI and no scheduler."""
    # Not Prefect's own temporary server, which outlives a killed run and dies first on Ctrl-C.
    url = f"http://127.0.0.1:{port}/api"
    settings = {
        "PREFECT_API_URL": url,
        "PREFECT_SERVER_UI_ENABLED": str(not bare),
        "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": ",".join(
            f"http://{name}:{port}" for name in LOOPBACK_NAMES
        ),
    }
    with started_server(
        "the Prefect server",
        [sys.executable, "-m", "flows.prefect_app", str(port), *["bare"] * bare],
        ready_url=f"{url}/health",
        timeout_s=_START_TIMEOUT_S,
        log=paths.LOGS / ("prefect-temporary.log" if bare else "prefect.log"),
        env=os.environ | settings,
    ):
        yield url
