"""A server's address, and the key and the proxy that the environment has for it."""

import logging
import os
import re
from contextlib import suppress
from ipaddress import ip_address
from urllib.request import getproxies, proxy_bypass

from yarl import URL

from lscg.errors import LscgError

API_KEY_VARIABLE = "LSCG_API_KEY"
SECRET_NAME = re.compile("key|token|secret|passw|^(sig|signature|code|auth)$", re.IGNORECASE)
"""Finds the parts of a query that hold a key."""

_given_the_default_key: list[str] = []

logger = logging.getLogger(__name__)


class Address:
    """The API's base. A bare `http://host:port` gets `/v1`, and every route keeps the query."""

    def __init__(self, text: str) -> None:
        if not _is_http(text):
            raise LscgError(f"{text!r} is no server's address, such as http://localhost:30000")
        url = URL(text)
        path = url.raw_path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self.url = url.with_path(path, encoded=True, keep_query=True)

    def __str__(self) -> str:
        """Without the login and the query, which may be secret."""
        return str(self.url.with_user(None).with_query(None))

    def route(self, name: str, *, versioned: bool = True) -> URL:
        base = self.url.raw_path if versioned else self.url.raw_path.removesuffix("/v1")
        return self.url.with_path(f"{base}/{name}", encoded=True, keep_query=True)

    def headers(self, api_key: str) -> dict[str, str]:
        # A login in the address comes first, and aiohttp refuses both at once.
        if not api_key or self.url.user or self.url.password:
            return {}
        for_azure = {"api-key": api_key} if "api-version" in self.url.query else {}
        return {"Authorization": f"Bearer {api_key}", **for_azure}

    @property
    def proxy(self) -> URL | None:
        url, proxies = self.url, getproxies()
        proxy = proxies.get(url.scheme) or proxies.get("all")
        exempt = {entry.strip() for entry in proxies.get("no", "").split(",")}
        names = {"*", str(url.origin()), f"{url.scheme}://{url.host}"}
        if not proxy or self._is_local or names & exempt or proxy_bypass(f"{url.host}:{url.port}"):
            return None
        if _is_http(proxy := proxy if "://" in proxy else f"http://{proxy}"):
            return URL(proxy)
        variable = f"{url.scheme if proxies.get(url.scheme) else 'all'}_proxy".upper()
        raise LscgError(f"{variable} is not the address of an HTTP proxy, such as http://host:3128")

    @property
    def _is_local(self) -> bool:
        with suppress(ValueError):
            number = ip_address(self.url.host or "")
            return number.is_loopback or number.is_unspecified
        return f".{self.url.host}".endswith(".localhost")


def api_key_for(url: str, variable: str | None = API_KEY_VARIABLE) -> str | None:
    """The key in that variable. Only the default one may be unset."""
    key = os.environ.get(variable) if variable else None
    if variable not in (None, API_KEY_VARIABLE) and not key:
        raise LscgError(f"{variable} is not set, and should hold the key for {Address(url)}")
    server = str(Address(url).url.origin())
    if key and variable == API_KEY_VARIABLE and server not in _given_the_default_key:
        if _given_the_default_key:
            first = _given_the_default_key[0]
            logger.warning("the key in %s goes to %s, and also to %s", variable, first, server)
        _given_the_default_key.append(server)
    return key


def _is_http(text: str) -> bool:
    with suppress(ValueError):
        url = URL(text)
        return url.scheme in ("http", "https") and bool(url.host)
    return False
