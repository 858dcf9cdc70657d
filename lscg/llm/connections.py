"""Connections to one server, on an event loop of their own that any thread may give work to.

With a thread for each request, the threads' turns at the interpreter cost more than the requests.
"""

import asyncio
import os
import ssl
import weakref
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import closing, suppress
from threading import Thread, current_thread
from typing import Any, NamedTuple, TypeVar
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
from yarl import URL

from lscg.errors import LscgError, first_line
from lscg.llm.openai_format import TransientError

CONNECT_TIMEOUT_S = 10
_LONGEST_HEADER = 100_000

Result = TypeVar("Result")


class Response(NamedTuple):
    status: int
    content: bytes
    retry_after: str

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")


class Connections:
    def __init__(self, url: URL, api_key: str, concurrency: int) -> None:
        # A login in the address comes first, and aiohttp refuses both at once.
        has_key = api_key and not (url.user or url.password)
        # For each request: aiohttp would show the session's own headers to a proxy.
        self._headers = {"Authorization": f"Bearer {api_key}"} if has_key else {}
        proxy, certificates = _proxy_of(url), _certificates() if url.scheme == "https" else True
        self.slots = asyncio.Semaphore(concurrency)
        self._loop = asyncio.new_event_loop()
        # Not an executor, whose threads would hold up Ctrl-C until a reply comes.
        thread = Thread(target=_run, args=[self._loop], daemon=True)
        thread.start()
        self._session = self.start(_session(proxy, certificates)).result()
        weakref.finalize(self, _close, self._session, self._loop, thread)

    def start(self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def send(self, url: str, timeout_s: float, body: object = None) -> Response:
        """A POST of `body` as JSON, or a GET without one."""
        method = "GET" if body is None else "POST"
        timeout = aiohttp.ClientTimeout(total=timeout_s, sock_connect=CONNECT_TIMEOUT_S)
        try:
            async with self._session.request(
                method,
                url,
                json=body,
                headers=self._headers,
                timeout=timeout,
                allow_redirects=False,
            ) as response:
                content = await response.read()
        except TimeoutError:
            raise TransientError("timed out") from None
        except aiohttp.ClientResponseError as error:
            # Its own text has the proxy's address, password and all.
            raise TransientError(
                f"HTTP {error.status}: {' '.join(error.message.split())}"
            ) from None
        except aiohttp.ClientError as error:
            raise TransientError(first_line(error)) from None
        return Response(response.status, content, response.headers.get("Retry-After", ""))


def _run(loop: asyncio.AbstractEventLoop) -> None:
    with closing(loop):
        loop.run_forever()


async def _session(proxy: URL | None, certificates: ssl.SSLContext | bool) -> aiohttp.ClientSession:
    connector = aiohttp.TCPConnector(limit=0, ssl=certificates)
    return aiohttp.ClientSession(connector=connector, proxy=proxy, max_field_size=_LONGEST_HEADER)


def _certificates() -> ssl.SSLContext:
    """certifi's by default, since some builds of Python can't find the system's."""
    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    try:
        return ssl.create_default_context(cafile=file or certifi.where(), capath=folder or None)
    except OSError as error:
        raise LscgError(f"cannot read SSL_CERT_FILE ({file}): {error.strerror}") from None


def _proxy_of(url: URL) -> URL | None:
    """Looked up once: aiohttp's `trust_env` would do it on another thread for every request."""
    proxies = getproxies()
    address = proxies.get(url.scheme) or proxies.get("all")
    exempt = {entry.strip() for entry in proxies.get("no", "").split(",")}
    names = {"*", str(url.origin()), f"{url.scheme}://{url.host}"}
    if not address or names & exempt or proxy_bypass(f"{url.host}:{url.port}"):
        return None
    with suppress(ValueError):
        proxy = URL(address if "://" in address else f"http://{address}")
        if proxy.host and proxy.scheme in ("http", "https"):
            return proxy
    variable = f"{url.scheme if proxies.get(url.scheme) else 'all'}_proxy".upper()
    raise LscgError(f"{variable} is not the address of an HTTP proxy, such as http://host:3128")


def _close(session: aiohttp.ClientSession, loop: asyncio.AbstractEventLoop, thread: Thread) -> None:
    async def close() -> None:
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)
        await session.close()
        loop.stop()

    # A forked process has the loop, but not its thread.
    if thread.is_alive():
        asyncio.run_coroutine_threadsafe(close(), loop)
        if thread is not current_thread():
            thread.join(1)
