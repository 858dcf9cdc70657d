"""Connections to one server, on an event loop of their own that any thread may give work to.

With a thread for each request, the threads' turns at the interpreter cost more than the requests.
"""

import asyncio
import os
import ssl
import weakref
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import closing
from threading import Thread, current_thread
from typing import Any, NamedTuple, TypeVar
from urllib.request import getproxies, proxy_bypass

import aiohttp
import certifi
from yarl import URL

from lscg.errors import first_line
from lscg.llm.openai_format import TransientError

CONNECT_TIMEOUT_S = 10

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
        self.slots = asyncio.Semaphore(concurrency)
        self._loop = asyncio.new_event_loop()
        # Not an executor, whose threads would hold up Ctrl-C until a reply comes.
        thread = Thread(target=_run, args=[self._loop], daemon=True)
        thread.start()
        self._session = self.start(_session(url, api_key)).result()
        weakref.finalize(self, _close, self._session, self._loop, thread)

    def start(self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def send(self, url: str, timeout_s: float, body: object = None) -> Response:
        """A POST of `body` as JSON, or a GET without one."""
        method = "GET" if body is None else "POST"
        timeout = aiohttp.ClientTimeout(total=timeout_s, sock_connect=CONNECT_TIMEOUT_S)
        try:
            async with self._session.request(
                method, url, json=body, timeout=timeout, allow_redirects=False
            ) as response:
                content = await response.read()
        except TimeoutError:
            raise TransientError("timed out") from None
        except aiohttp.ClientError as error:
            raise TransientError(first_line(error)) from None
        return Response(response.status, content, response.headers.get("Retry-After", ""))


def _run(loop: asyncio.AbstractEventLoop) -> None:
    with closing(loop):
        loop.run_forever()


async def _session(url: URL, api_key: str) -> aiohttp.ClientSession:
    # A login in the address comes first, and aiohttp refuses both at once.
    has_login = url.user or url.password
    headers = {"Authorization": f"Bearer {api_key}"} if api_key and not has_login else {}
    certificates = _certificates() if url.scheme == "https" else True
    connector = aiohttp.TCPConnector(limit=0, ssl=certificates)
    return aiohttp.ClientSession(connector=connector, headers=headers, proxy=_proxy_of(url))


def _certificates() -> ssl.SSLContext:
    """certifi's by default, since some builds of Python can't find the system's."""
    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    return ssl.create_default_context(cafile=file or certifi.where(), capath=folder or None)


def _proxy_of(url: URL) -> str | None:
    """Looked up once: aiohttp's `trust_env` would do it on another thread for every request."""
    proxies = {} if proxy_bypass(f"{url.host}:{url.port}") else getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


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
