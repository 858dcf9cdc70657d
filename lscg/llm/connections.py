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

import aiohttp
import certifi
from yarl import URL

from lscg.errors import LscgError, first_line
from lscg.llm.address import Address
from lscg.llm.openai_format import TransientError
from lscg.llm.refusals import Refusal, refusal_in

CONNECT_TIMEOUT_S = 10
_LONGEST_HEADER = 100_000
_LARGEST_REPLY_MB = 16

Result = TypeVar("Result")


class Response(NamedTuple):
    status: int
    content: bytes
    retry_after: str
    refusal: Refusal | None


class Connections:
    def __init__(self, address: Address, api_key: str, concurrency: int) -> None:
        # For each request: aiohttp would show the session's own headers to a proxy.
        self._headers = address.headers(api_key)
        # Looked up once: aiohttp's `trust_env` would do it on another thread for every request.
        proxy = address.proxy
        trusted = certificates() if address.url.scheme == "https" else True
        self.slots = asyncio.Semaphore(concurrency)
        self._loop = asyncio.new_event_loop()
        # Not an executor, whose threads would hold up Ctrl-C until a reply comes.
        thread = Thread(target=_run, args=[self._loop], daemon=True)
        thread.start()
        self._session = self.start(_session(proxy, trusted)).result()
        weakref.finalize(self, _close, self._session, self._loop, thread)

    def start(self, work: Coroutine[Any, Any, Result]) -> Future[Result]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def send(self, url: URL, timeout_s: float, body: object = None) -> Response:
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
                content = await _content(response)
        except aiohttp.ConnectionTimeoutError:
            raise TransientError("timed out while connecting") from None
        except TimeoutError:
            raise TransientError(f"timed out: no reply within {timeout_s:g} s") from None
        except aiohttp.ClientProxyConnectionError as error:
            raise TransientError(f"cannot reach the proxy {error.host}:{error.port}") from None
        # The text of these two has the whole address, with any password.
        except aiohttp.ClientHttpProxyError as error:
            raise TransientError(f"the proxy said HTTP {error.status}: {error.message}") from None
        except aiohttp.ClientResponseError as error:
            raise TransientError(" ".join(error.message.split())) from None
        except aiohttp.ClientError as error:
            raise TransientError(first_line(error)) from None
        if response.status // 100 == 3 and (moved := response.headers.get("Location")):
            content = f"it has moved to {moved}".encode(errors="replace")
        retry_after = response.headers.get("Retry-After", "")
        return Response(response.status, content, retry_after, refusal_in(response.status, content))


async def _content(response: aiohttp.ClientResponse) -> bytes:
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        if len(content) > _LARGEST_REPLY_MB * 2**20:
            raise LscgError(f"the server's reply is larger than {_LARGEST_REPLY_MB} MB")
    return bytes(content)


def _run(loop: asyncio.AbstractEventLoop) -> None:
    with closing(loop):
        loop.run_forever()


async def _session(proxy: URL | None, trusted: ssl.SSLContext | bool) -> aiohttp.ClientSession:
    connector = aiohttp.TCPConnector(limit=0, ssl=trusted)
    return aiohttp.ClientSession(connector=connector, proxy=proxy, max_field_size=_LONGEST_HEADER)


def certificates() -> ssl.SSLContext:
    """certifi's by default, since some builds of Python can't find the system's."""
    file, folder = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    try:
        return ssl.create_default_context(cafile=file or certifi.where(), capath=folder or None)
    except OSError as error:
        raise LscgError(f"cannot read SSL_CERT_FILE ({file}): {error.strerror}") from None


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
