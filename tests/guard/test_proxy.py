"""`lscg guard` as a process, with OpenAI's own client in front and faults behind."""

import asyncio
import gc
import json
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import httpx
import openai
import pytest

from lscg import Guard, GuardError, WordList
from lscg.cli import main
from lscg.guard.proxy.litellm import ROUTE
from tests.guard.fakes import (
    ASK,
    BLOT,
    answer,
    call,
    chunk,
    events,
    guard_process,
    start_stream,
    streamed,
    upstream,
    whole,
)

CHAT = "/v1/chat/completions"
MASKED = f"We {BLOT * 4}."


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guard")
    words, log = folder / "words.txt", folder / "audit.jsonl"
    words.write_text("swim\n")
    flags = ["--words", words, "--audit-log", log, "--max-requests", 3, "--max-body-mb", 1]
    with (
        upstream() as server,
        guard_process("--upstream", server.url, *flags) as url,
        httpx.Client(base_url=url, trust_env=False, timeout=60) as http,
    ):
        yield SimpleNamespace(server=server, url=url, http=http, words=words, log=log)


@pytest.fixture
def guard(running):
    running.server.seen.clear()
    return running


def sdk(url, client=openai.OpenAI):
    return client(base_url=f"{url}/v1", api_key="sk-secret", max_retries=0)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_the_sdk_works_in_each_of_its_ways(guard):
    chat = sdk(guard.url).chat.completions
    guard.server.reply = whole("We swam.")
    reply = chat.create(**ASK)
    assert (reply.choices[0].message.content, reply.lscg["action"]) == (MASKED, "masked")
    # A server that ignores `stream` is still read, and checked.
    assert (
        "".join(own.choices[0].delta.content or "" for own in chat.create(**ASK, stream=True))
        == MASKED
    )
    piece = chunk({"tool_calls": [call('{"a": "swim"}') | {"index": 0}]})
    guard.server.reply = [*streamed("We sw", "am.")[:-1], piece, chunk(finish="tool_calls")]
    with chat.stream(**ASK) as stream:
        message = stream.get_final_completion().choices[0].message
    assert (message.role, message.content) == ("assistant", MASKED)
    assert json.loads(message.tool_calls[0].function.arguments) == {"a": BLOT * 4}

    async def read():
        async with sdk(guard.url, openai.AsyncOpenAI) as client:
            chunks = await client.chat.completions.create(**ASK, stream=True)
            return "".join([own.choices[0].delta.content or "" async for own in chunks])

    assert asyncio.run(read()) == MASKED
    assert [model.id for model in sdk(guard.url).models.list()] == ["tiny"]


def test_the_request_passes_unchanged_and_no_cookie_is_kept(guard):
    headers = {"Content-Type": "application/json", "Set-Cookie": "who=first", "X-Request-Id": "7"}
    guard.server.reply = lambda handler: handler.send(200, whole("Hi"), **headers)
    asked = ASK | {"messages": [{"role": "user", "content": "I swim"}], "new_field": {"a": [1.5]}}
    for _ in range(2):
        guard.http.cookies.clear()
        response = guard.http.post(
            f"{CHAT}?api-version=1&a=1&a=2", json=asked, headers={"Authorization": "Bearer k"}
        )
    seen = guard.server.seen[1]
    assert (seen.body, seen.path) == (asked, f"{CHAT}?api-version=1&a=1&a=2")
    assert (seen.headers["Authorization"], seen.headers["Cookie"]) == ("Bearer k", None)
    assert response.headers["x-request-id"] == "7"


@pytest.mark.parametrize("stream", [False, True])
def test_an_upstream_error_keeps_its_status_and_body(guard, stream):
    guard.server.reply = lambda handler: handler.send(
        429, b"[slow down]", **{"Retry-After": "7", "X-Note": "\xe2\x80\x94"}
    )
    response = guard.http.post(CHAT, json=ASK | {"stream": stream})
    assert (response.status_code, response.content) == (429, b"[slow down]")
    assert response.headers["retry-after"] == "7"


FAULTS = {
    "stops": events(streamed("We sw")[:-1], end=b""),
    "late error": events([*streamed("We sw")[:-1], {"error": {"message": "overloaded"}}]),
    "first error": events([{"error": {"message": "overloaded"}}]),
    "error in a 200": {"error": {"message": "overloaded"}},
    "broken JSON": events(streamed("We sw")[:-1], end=b'data: {"swim\n\n'),
    "lines of JSON": b'{"message": {"content": "swim"}}\n',
    "other events": events([{"type": "content_block_delta", "delta": {"text": "swim"}}]),
    "other JSON": {"output": "swim"},
    "empty": b"",
    "redirect": lambda handler: handler.send(307, b"", Location="/v1/other"),
}


@pytest.mark.parametrize("reply", FAULTS.values(), ids=FAULTS)
def test_a_faulty_stream_is_an_error_and_never_passes_unchecked(guard, reply):
    guard.server.reply = reply
    assert "sw" not in guard.http.post(CHAT, json=ASK | {"stream": True}).text
    with pytest.raises(openai.APIError):
        list(sdk(guard.url).chat.completions.create(**ASK, stream=True))


def test_text_arrives_before_the_reply_ends_and_leaving_cancels_the_call(guard):
    was_closed = threading.Event()

    def reply(handler):
        start_stream(handler)
        handler.wfile.write(events(streamed("Hello there. ")[:-1], end=b""))
        handler.connection.settimeout(60)
        if not handler.connection.recv(1):
            was_closed.set()

    guard.server.reply = reply
    with guard.http.stream("POST", CHAT, json=ASK | {"stream": True}) as response:
        assert any("Hello there. " in line for line in response.iter_lines())
    assert was_closed.wait(60)
    was_closed.clear()
    with pytest.raises(httpx.ReadTimeout):
        guard.http.post(CHAT, json=ASK, timeout=1)
    assert was_closed.wait(60)


@pytest.mark.parametrize(
    "route", ["/v1/completions", "/v1/responses", "/api/chat", "/v1/models/%2e%2e/x"]
)
def test_other_routes_are_refused(guard, route):
    for method in ("GET", "POST"):
        response = guard.http.request(method, route, json=ASK)
        assert (response.status_code, response.json()["error"]["code"]) == (
            404,
            "route_not_guarded",
        )
    assert guard.server.seen == []


def test_limits_are_refused_clearly(guard):
    large = b" " * (2**20 + 1)
    for content, status in [(large, 413), (iter([large]), 413), (b"[", 400), (b"[" * 10**5, 400)]:
        response = guard.http.post(CHAT, content=content)
        assert (response.status_code, "lscg guard" in response.json()["error"]["message"]) == (
            status,
            True,
        )
    may_answer = threading.Event()
    guard.server.reply = lambda handler: may_answer.wait(60) and answer(handler, whole("Hi"))
    with ThreadPoolExecutor(3) as threads:
        waiting = [threads.submit(guard.http.post, CHAT, json=ASK) for _ in range(3)]
        until(lambda: len(guard.server.seen) == 3)
        statuses = (
            guard.http.post(CHAT, json=ASK).status_code,
            guard.http.get("/health").status_code,
        )
        may_answer.set()
    assert (statuses, [own.result().status_code for own in waiting]) == ((503, 200), [200] * 3)


def test_an_edit_is_taken_up_and_a_bad_one_keeps_the_old_list(guard):
    def health():
        return guard.http.get("/health").json()

    guard.server.reply = whole("We walked.")
    guard.words.write_text("swim\nwalk\n")
    until(lambda: health()["words"] == 2)
    guard.words.write_text("")
    until(lambda: health()["reload_errors"])
    assert "walked" not in guard.http.post(CHAT, json=ASK).text
    guard.words.write_text("swim\n")
    until(lambda: not health()["reload_errors"])
    assert "walked" in guard.http.post(CHAT, json=ASK).text


def test_the_audit_log_and_the_metrics_count_but_hold_no_text_or_key(guard):
    def matches():
        lines = guard.http.get("/metrics").text.splitlines()
        return float(
            next(own for own in lines if own.startswith("lscg_guard_matches_total")).split()[1]
        )

    before, guard.server.reply = matches(), whole("We swam.")
    sdk(guard.url).chat.completions.create(**ASK)
    line = guard.log.read_text().splitlines()[-1]
    record = json.loads(line)
    assert (record["format"], record["status"], record["action"]) == (1, 200, "masked")
    assert (record["matches"][0]["entry"], matches() - before) == ("swim", 1)
    assert not any(secret in line for secret in ("sk-secret", "Hello", "swam"))


def test_litellms_guardrail_api(guard):
    def ask(**asked):
        return guard.http.post(ROUTE, json={"input_type": "response", "texts": None, **asked})

    assert ask(input_type="request", texts=["I swim"]).json() == {"action": "NONE"}
    assert ask(texts=["We sw"]).json() == {"action": "NONE", "stream_holdback_chars": [2]}
    changed = ask(texts=["Hi.", "We swam."], tool_calls=[call('{"a": "swim"}')]).json()
    assert (changed["action"], changed["texts"]) == ("GUARDRAIL_INTERVENED", ["Hi.", MASKED])
    assert changed["tool_calls"] == [call(f'{{"a": "{BLOT * 4}"}}')]
    assert [ask(**own).status_code for own in ({"input_type": "reply"}, {"texts": "a"})] == [
        400
    ] * 2


@pytest.mark.parametrize(
    ("version", "word", "action"),
    [
        ("1.108.22", "swim", "BLOCKED"),
        ("v1.99.0rc1", "swim", "BLOCKED"),
        ("unknown", "swim", "BLOCKED"),
        ("1.108.22", "walk", "GUARDRAIL_INTERVENED"),
        ("1.112.2", "swim", "GUARDRAIL_INTERVENED"),
    ],
)
def test_a_litellm_that_would_drop_a_tool_calls_mask_gets_a_block(guard, version, word, action):
    asked = {"input_type": "response", "texts": ["We swam."], "litellm_version": version}
    calls = [call(json.dumps({"a": word}))]
    assert guard.http.post(ROUTE, json=asked | {"tool_calls": calls}).json()["action"] == action


def test_workers_share_the_port_the_log_and_the_metrics(guard, tmp_path):
    flags = [
        "--words",
        guard.words,
        "--workers",
        2,
        "--audit-log",
        tmp_path / "log",
        "--audit-text",
    ]
    guard.server.reply = whole("We swam.")
    with guard_process("--upstream", guard.server.url, *flags) as url:
        for _ in range(8):
            assert sdk(url).chat.completions.create(**ASK).choices[0].message.content == MASKED
        assert "lscg_guard_matches_total 8.0" in httpx.get(f"{url}/metrics", trust_env=False).text
    records = list(map(json.loads, (tmp_path / "log").read_text().splitlines()))
    assert [own["messages"] for own in records] == [ASK["messages"]] * 8


def test_the_class_does_the_same_without_a_proxy(guard, dead_url):
    def keep_alive(handler):
        start_stream(handler)
        for _ in range(30):
            handler.wfile.write(b": wait\n\n")
            time.sleep(0.05)

    async def use():
        async with Guard(guard.server.url, words=WordList(["swim"]), timeout=30) as own:
            guard.server.reply = [{"type": "ping"}, *streamed("We sw", "am.")]
            reply = await own.complete(ASK, headers={"Authorization": "Bearer k"})
            chunks = [chunk async for chunk in own.stream(ASK)]
        assert reply["choices"][0]["message"]["content"] == MASKED
        assert "".join(own["choices"][0]["delta"].get("content", "") for own in chunks) == MASKED
        guard.server.reply = keep_alive
        for url, status in (guard.server.url, 504), (dead_url, 502):
            async with Guard(url, words=WordList(["swim"]), timeout=0.5) as own:
                with pytest.raises(GuardError) as error:
                    await anext(own.stream(ASK))
            assert error.value.status == status

    asyncio.run(use())
    assert guard.server.seen[0].headers["Authorization"] == "Bearer k"


def test_mistakes_are_named_before_it_serves(guard, capsys, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        words = ["--words", str(guard.words)]
        for flags, message in [
            ([], "--words, --rules or both"),
            (["--words", "gone.txt"], "cannot read gone.txt"),
            ([*words, "--upstream", "localhost"], "no server's address"),
            ([*words, "--audit-log", str(tmp_path)], "cannot write the audit log"),
            ([*words, "--port", str(taken.getsockname()[1])], "already in use"),
            ([*words, "--port", "70000"], "cannot listen"),
        ]:
            assert main(["guard", "--upstream", guard.server.url, *flags]) == 2
            assert message in capsys.readouterr().err
    # socket.create_server leaves its socket open on port 70000: it must not warn in a later test.
    gc.collect()


def test_words_alone_need_no_torch():
    code = "import sys, lscg.cli.guard, lscg.guard.proxy.app, lscg.guard.proxy.serving\n"
    code += "sys.exit(bool({'torch', 'sklearn', 'transformers'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
