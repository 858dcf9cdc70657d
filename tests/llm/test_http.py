import asyncio
import gc
import multiprocessing
import ssl
import subprocess
import threading
import time
from dataclasses import replace

import pytest

from lscg.errors import LscgError
from lscg.llm.http import HttpEngine
from lscg.llm.protocol import TOO_LONG, Request
from tests.flows.harness import wait_for
from tests.support import Handler, chat_server, completion, serving

REQUEST = Request("Hello", temperature=0.2, max_tokens=5)


def engine(url, **options):
    return HttpEngine(url, "tiny", first_wait_s=0.001, attempts=3, **options)


def ask(url, request=REQUEST, **options):
    [(_, reply)] = engine(url, **options).generate([request])
    return reply


def numbered(count):
    return [Request(str(number), 0.2, 5) for number in range(count)]


def test_requests_run_together_up_to_the_bound():
    together, lock = threading.Barrier(4, timeout=20), threading.Lock()
    load = {"now": 0, "most": 0}

    def respond(handler, body):
        with lock:
            load["now"] += 1
            load["most"] = max(load.values())
        together.wait()
        time.sleep(0.05)
        with lock:
            load["now"] -= 1
        handler.send(200, completion(body["messages"][0]["content"]))

    with chat_server(respond) as url:
        replies = dict(engine(url, concurrency=4).generate(numbered(12)))
    assert {at: reply.text for at, reply in replies.items()} == {n: str(n) for n in range(12)}
    assert load["most"] == 4


@pytest.mark.parametrize(
    "fault",
    [
        lambda handler: handler.send(503, {"message": "queue full"}),
        lambda handler: handler.send(429, {}, **{"Retry-After": 0}),
        lambda handler: handler.send(200, b"{not json"),
        lambda handler: handler.send(200, {"choices": []}),
        lambda handler: handler.send(200, completion("Tr", "abort")),
        lambda handler: handler.send(200, completion("", "error")),
        lambda handler: handler.connection.close(),
    ],
)
def test_a_failure_is_retried_and_never_an_answer(fault):
    faults = [fault, fault]

    def respond(handler, _):
        return faults.pop()(handler) if faults else handler.send(200, completion("True"))

    with chat_server(respond) as url:
        reply = ask(url)
        assert (reply.text, reply.prompt_tokens, reply.completion_tokens) == ("True", 7, 3)
        faults += [fault] * 3
        with pytest.raises(LscgError, match="failed 3 times"):
            ask(url)


def test_replies_on_their_way_survive_another_requests_failure():
    def respond(handler, body):
        if body["messages"][0]["content"] == "0":
            return handler.send(400, {"message": "bad field"})
        time.sleep(0.5)
        return handler.send(200, completion("True"))

    received = {}
    with chat_server(respond) as url, pytest.raises(LscgError, match="bad field"):
        received.update(engine(url, concurrency=3).generate(numbered(3)))
    assert set(received) == {1, 2}


@pytest.mark.parametrize(
    "body",
    [
        {"object": "error", "message": "The input is longer than the model's context length"},
        {"error": {"code": "context_length_exceeded"}},
        {"error": {"message": "the request exceeds the available context size"}},
    ],
)
def test_overflow_is_recorded(body):
    with chat_server(lambda handler, _: handler.send(400, body)) as url:
        assert ask(url).finish_reason == TOO_LONG


def test_null_content_and_lone_surrogates():
    body = completion(None, "length", reasoning_content="hm \ud83d")
    with chat_server(lambda handler, _: handler.send(200, body)) as url:
        reply = ask(url)
    assert (reply.text, reply.reasoning, reply.finish_reason) == ("", "hm \ufffd", "length")


@pytest.mark.parametrize(
    ("owner", "sent", "not_sent"),
    [("sglang", "regex", "response_format"), ("openai", "response_format", "regex")],
)
def test_choices_use_what_the_server_understands(owner, sent, not_sent):
    bodies = []

    def respond(handler, body):
        bodies.append(body)
        handler.send(200, completion("True"))

    with chat_server(respond, owned_by=owner) as url:
        for repeat in (0, 1):
            ask(url, Request("Hi", 0.4, 5, choices=("True", "False"), repeat=repeat))
    assert "False" in str(bodies[0][sent])
    assert not_sent not in bodies[0]
    assert bodies[0]["seed"] != bodies[1]["seed"]


def test_a_refused_key_is_named_but_not_shown():
    def respond(handler, _):
        handler.send(401, {"error": f"bad {handler.headers['Authorization']}"})

    with (
        chat_server(respond) as url,
        pytest.raises(LscgError, match="refused the API key") as error,
    ):
        ask(url, api_key="s3cret")
    assert "Bearer ***" in str(error.value)


def test_a_wrong_model_name_lists_the_right_one():
    with chat_server(None) as url, pytest.raises(LscgError, match="'huge'; it has tiny"):
        _ = HttpEngine(url, "huge").context_window


def test_an_unreachable_server_is_named(dead_url):
    with pytest.raises(LscgError, match=f"cannot reach an LLM server at {dead_url}/v1"):
        ask(dead_url)


def test_no_model_name_means_the_only_model():
    class TwoModels(Handler):
        def do_GET(self):
            self.send(200, {"data": [{"id": "one"}, {"id": "two"}]})

    with chat_server(lambda handler, body: handler.send(200, completion(body["model"]))) as url:
        assert dict(HttpEngine(url, None).generate([REQUEST]))[0].text == "tiny"
    with serving(TwoModels) as url, pytest.raises(LscgError, match=r"name a model .* one, two"):
        _ = HttpEngine(url, None).context_window


def body_sent(request, owner, tokenise=None):
    bodies = []

    def respond(handler, body):
        if handler.path == "/v1/tokenize":
            return tokenise(handler, body["prompt"])
        bodies.append(body)
        return handler.send(200, completion("Fine."))

    with chat_server(respond, owned_by=owner) as url:
        assert ask(url, request).text == "Fine."
    return bodies[0]


def test_examples_and_a_schema_are_sent():
    request = replace(REQUEST, examples=(("Hi", "Ho"),), json_schema='{"type": "object"}')
    body = body_sent(request, "openai")
    turns = [(turn["role"], turn["content"]) for turn in body["messages"]]
    assert turns == [("user", "Hi"), ("assistant", "Ho"), ("user", "Hello")]
    assert body["response_format"]["json_schema"]["schema"] == {"type": "object"}


def test_bans_become_sglangs_logit_bias():
    tokens = {" ski": [1], "Ski": [2], " drape": [3, 4], " trial": [5], " free": [6]}

    def tokenise(handler, texts):
        handler.send(200, {"tokens": [tokens.get(text, [8, 9]) for text in texts]})

    body = body_sent(replace(REQUEST, banned=("ski", "drape", "free trial")), "sglang", tokenise)
    assert body["logit_bias"] == dict.fromkeys(["1", "2", "3", "5"], -100)


@pytest.mark.parametrize("owner", ["sglang", "openai"])
def test_a_server_without_a_tokeniser_gets_no_ban(owner, caplog):
    request = replace(REQUEST, banned=("ski",))
    assert "logit_bias" not in body_sent(request, owner, lambda handler, _: handler.send(404, {}))
    assert ("refused to tokenise" in caplog.text) == (owner == "sglang")


@pytest.mark.parametrize(
    ("answers", "sent"),
    [
        (
            [(503, {}), (200, {"workers": [{"model_id": "tiny", "metadata": {"tp_size": "1"}}]})],
            "regex",
        ),
        ([(200, {"workers": [{"model_id": "tiny"}]})], "response_format"),
        ([(404, {})], "response_format"),
    ],
)
def test_sglang_is_recognised_behind_its_router(answers, sent):
    answers, bodies = iter(answers), []

    class Router(Handler):
        def do_GET(self):
            models = (200, {"data": [{"id": "tiny", "owned_by": "local"}]})
            self.send(*(models if self.path == "/v1/models" else next(answers)))

        def do_POST(self):
            bodies.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send(200, completion("True"))

    with serving(Router) as url:
        ask(url, replace(REQUEST, choices=("True", "False")))
    assert sent in bodies[0]


def greet(handler, _):
    handler.send(200, completion(handler.headers.get("Authorization", "Hi")))


def test_it_works_inside_a_running_event_loop():
    async def in_a_notebook():
        return ask(url).text

    with chat_server(greet) as url:
        assert asyncio.run(in_a_notebook()) == "Hi"


def test_a_used_engine_works_in_a_forked_process():
    def child():
        assert dict(used.generate([REQUEST]))[0].text == "Hi"

    with chat_server(greet) as url:
        list((used := engine(url)).generate([REQUEST]))
        process = multiprocessing.get_context("fork").Process(target=child, daemon=True)
        process.start()
        process.join(30)
        assert process.exitcode == 0
        child()


def test_an_engine_that_is_dropped_leaves_no_thread():
    with chat_server(greet) as url:
        before = set(threading.enumerate())
        ask(url)

        def has_ended():
            gc.collect()
            return set(threading.enumerate()) <= before

        wait_for(has_ended, 20)


def test_a_login_in_the_address_is_sent_in_place_of_the_key():
    with chat_server(greet) as url:
        assert ask(url, api_key="key").text == "Bearer key"
        assert ask(url.replace("//", "//a:b@"), api_key="key").text == "Basic YTpi"


def test_a_long_header_is_read():
    class Verbose(Handler):
        def end_headers(self):
            self.send_header("Set-Cookie", "a=" + "b" * 20_000)
            super().end_headers()

        def do_GET(self):
            self.send(200, {"data": [{"id": "tiny"}]})

    with serving(Verbose) as url:
        assert HttpEngine(url, None).model == "tiny"


def test_a_certificate_is_checked(tmp_path, monkeypatch):
    class Secure(Handler):
        def setup(self):
            self.request = context.wrap_socket(self.request, server_side=True)
            super().setup()

        def do_GET(self):
            self.send(200, {"data": [{"id": "tiny"}]})
            self.request.close()

    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
    make += f" -addext subjectAltName=IP:127.0.0.1 -keyout {key} -out {certificate}"
    subprocess.run(make.split(), check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    with serving(Secure) as url:
        url = url.replace("http:", "https:")
        with pytest.raises(LscgError, match="certificate verify failed"):
            ask(url)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none.pem"))
        with pytest.raises(LscgError, match=r"SSL_CERT_FILE .*none.pem.*No such file"):
            ask(url)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert HttpEngine(url, None).model == "tiny"
