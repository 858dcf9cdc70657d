"""Addresses, keys and proxies. Only the tests' own proxy is ever asked for llm.invalid."""

import os

import pytest

from lscg.errors import LscgError
from lscg.llm import address
from lscg.llm.address import Address, api_key_for
from lscg.llm.http import HttpEngine
from tests.support import Handler, serving

FAR = "http://llm.invalid:8000"


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


class Lister(Handler):
    def do_GET(self):
        self.send(200, {"data": [{"id": self.path}]})


@pytest.mark.parametrize(
    ("given", "route"),
    [
        ("http://h:1", "http://h:1/v1/models"),
        ("http://h:1/?a=b", "http://h:1/v1/models?a=b"),
        ("http://h/v1beta/openai/", "http://h/v1beta/openai/models"),
        ("http://h/d/a%2Fb/chat/completions?v=1", "http://h/d/a%2Fb/models?v=1"),
    ],
)
def test_routes_keep_the_path_and_the_query(given, route):
    assert str(Address(given).route("models")) == route


def test_an_error_shows_neither_the_login_nor_the_query(dead_url):
    with pytest.raises(LscgError, match=f"at {dead_url}/v1: ") as raised:
        _ = HttpEngine(dead_url.replace("//", "//me:secret@") + "?key=secret", None).model
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
def test_the_environments_proxy_is_used(monkeypatch, variable):
    with serving(Lister) as proxy:
        monkeypatch.setenv(variable, proxy.removeprefix("http://"))
        assert HttpEngine(FAR, None).model == f"{FAR}/v1/models"


@pytest.mark.parametrize("exempt", ["a, llm.invalid", ".invalid", "http://llm.invalid", FAR, "a,*"])
def test_a_host_can_be_exempt(monkeypatch, exempt):
    monkeypatch.setenv("http_proxy", "proxy.invalid:1")
    assert Address(FAR).proxy
    monkeypatch.setenv("no_proxy", exempt)
    assert Address(FAR).proxy is None


@pytest.mark.parametrize("host", ["localhost", "a.localhost", "127.0.0.2", "[::1]", "0.0.0.0"])
def test_loopback_never_goes_through_a_proxy(monkeypatch, host):
    monkeypatch.setenv("all_proxy", "socks5://proxy.invalid:1")
    assert Address(f"http://{host}:1").proxy is None


@pytest.mark.parametrize("status", [403, 407, 503])
def test_a_proxys_own_error_page_is_not_blamed_on_the_key(monkeypatch, status):
    class Proxy(Handler):
        def do_GET(self):
            self.send(status, b"<html>Blocked</html>")

    with serving(Proxy) as proxy:
        monkeypatch.setenv("http_proxy", proxy)
        with pytest.raises(LscgError, match=f"through the proxy {proxy[7:]}") as raised:
            _ = HttpEngine(FAR, None, first_wait_s=0.001).model
    assert "key" not in str(raised.value)


def test_a_redirect_is_not_followed_and_says_where_it_leads():
    class Moved(Handler):
        def do_GET(self):
            self.send(308, b"", Location="/v2/models")

    with serving(Moved) as url, pytest.raises(LscgError, match="308: it has moved to /v2/models"):
        _ = HttpEngine(url, None).model


def test_a_tunnels_proxy_sees_no_key_and_its_refusal_shows_no_password(monkeypatch):
    seen = {}

    class Proxy(Handler):
        def do_CONNECT(self):
            seen.update(self.headers)
            self.send(407, {})

    with serving(Proxy) as proxy:
        monkeypatch.setenv("https_proxy", proxy.replace("//", "//me:secret@"))
        with pytest.raises(LscgError, match="the proxy said HTTP 407") as raised:
            _ = HttpEngine("https://llm.invalid", None, api_key="the-key").model
    assert seen["Proxy-Authorization"] == "Basic bWU6c2VjcmV0"
    assert "the-key" not in str(seen)
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("proxy", ["socks5://me:secret@127.0.0.1:9", "me:secret@127.0.0.1:port"])
def test_a_proxy_that_cannot_be_used_is_named_by_its_variable(monkeypatch, proxy):
    monkeypatch.setenv("http_proxy", proxy)
    with pytest.raises(LscgError, match=r"^HTTP_PROXY is not the address") as raised:
        _ = Address(FAR).proxy
    assert "secret" not in str(raised.value)


def test_a_proxy_that_is_down_is_named(monkeypatch, dead_url):
    monkeypatch.setenv("http_proxy", dead_url)
    with pytest.raises(LscgError, match=f"the proxy {dead_url.removeprefix('http://')}"):
        _ = HttpEngine(FAR, None).model


def test_the_default_key_warns_once_of_each_further_server(monkeypatch, caplog):
    monkeypatch.setattr(address, "_given_the_default_key", [])
    monkeypatch.setenv("LSCG_API_KEY", "usual")
    monkeypatch.setenv("OWN", "own")
    keys = [api_key_for(url) for url in ("http://a", "http://a/v2", "http://b", "http://b")]
    keys += [api_key_for("http://c", "OWN"), api_key_for("http://d", None)]
    assert keys == [*["usual"] * 4, "own", None]
    assert caplog.messages == ["the key in LSCG_API_KEY goes to http://a, and also to http://b"]
    with pytest.raises(LscgError, match="UNSET is not set"):
        api_key_for("http://c", "UNSET")
