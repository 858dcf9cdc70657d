"""The HTTP engine against llama.cpp's real server. docs/development.md says how to get one."""

import json
import os

import pytest

from lscg.errors import LscgError
from lscg.llm.answers import parse_verdict
from lscg.llm.http import HttpEngine
from lscg.llm.protocol import LENGTH, STOP, TOO_LONG, Request
from pipeline.servers.processes import free_port, started_server

KEY = "key-for-this-test"

pytestmark = pytest.mark.skipif("LSCG_GGUF" not in os.environ, reason="LSCG_GGUF is not set")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    port, log = free_port(), tmp_path_factory.mktemp("llama") / "log"
    flags = f"--host 127.0.0.1 --port {port} --alias tiny --api-key {KEY} -c 1024 -np 2 -t 1"
    command = ["llama-server", "-m", os.environ["LSCG_GGUF"], *flags.split()]
    url = f"http://127.0.0.1:{port}"
    with started_server("llama.cpp", command, ready_url=f"{url}/health", timeout_s=120, log=log):
        yield url


def test_answers_choices_schemas_cut_off_replies_and_overflow(url):
    schema = {"type": "object", "properties": {"n": {"enum": [1, 2]}}, "required": ["n"]}
    requests = [
        Request("What is the capital of France?", 0, 12),
        Request("Write a long story.", 0.4, 4),
        Request("dog " * 2000, 0.2, 4),
        Request("Is 4 even?", 0, 40, ("True", "False")),
        Request("Pick 1.", 0, 40, json_schema=json.dumps(schema | {"additionalProperties": False})),
    ]
    engine = HttpEngine(url, None, api_key=KEY, thinking=False)
    replies = dict(engine.generate(requests))
    assert "Paris" in replies[0].text
    assert [replies[at].finish_reason for at in (1, 2, 3)] == [LENGTH, TOO_LONG, STOP]
    assert parse_verdict(replies[3].text) is not None
    assert json.loads(replies[4].text)["n"] in (1, 2)
    assert engine.changed_fields == {}


def test_gives_the_probability_of_a_choice(url):
    request = Request("Is 4 even? Answer True or False.", 0, 40, ("True", "False"), weighed=True)
    [(_, reply)] = HttpEngine(url, "tiny", api_key=KEY).generate([request])
    assert 0 <= float(reply.text) <= 1


def test_a_long_prompt_from_the_cache_is_not_taken_for_one_that_was_cut(url):
    engine, request = HttpEngine(url, "tiny", api_key=KEY), Request("dog, " * 200, 0, 1)
    [(_, first)], [(_, second)] = engine.generate([request]), engine.generate([request])
    assert TOO_LONG not in (first.finish_reason, second.finish_reason)
    assert second.cached_tokens > 300


@pytest.mark.parametrize(
    ("model", "key", "cause"), [("tiny", "wrong", "refused the API key"), ("big", KEY, "has tiny")]
)
def test_a_wrong_key_or_name_is_named(url, model, key, cause):
    with pytest.raises(LscgError, match=cause):
        list(HttpEngine(url, model, api_key=key).generate([Request("Hi", 0, 1)]))
