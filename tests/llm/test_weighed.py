"""Requests for the probability of the first choice."""

import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.llm.answers import parse_probability
from lscg.llm.embedded.engine import EmbeddedEngine
from lscg.llm.http import HttpEngine
from lscg.llm.protocol import Request
from pipeline.store.replies import Store, call_key
from tests.support import chat_server, completion, reply

REQUEST = Request("Is ice cold?", 0, 8, ("True", "False"), weighed=True)


def token(text, **alternatives):
    top = [{"token": own, "logprob": math.log(p)} for own, p in alternatives.items()]
    return {"token": text, "logprob": -0.1, "top_logprobs": top}


def text_from(respond):
    with chat_server(respond) as url:
        [(_, found)] = HttpEngine(url, "tiny").generate([REQUEST])
    return found.text


@given(st.floats(0, 1))
def test_every_probability_reads_back(probability):
    assert parse_probability(repr(abs(probability))) == probability


@pytest.mark.parametrize(
    ("text", "expected"), [("True", 1), ('{"answer": "False"}', 0), ("7.5", None), ("", None)]
)
def test_a_verdict_is_certain_and_anything_else_is_unreadable(text, expected):
    assert parse_probability(text) == expected


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ([token("False", **{"False": 0.6, "True": 0.1, " True": 0.1, "No": 0.2})], 0.25),
        (
            [token('{"'), token("answer"), token('":"'), token("Tr", Tr=0.9, F=0.1), token("ue")],
            0.9,
        ),
        ([token("True", **{"True": 1}), token("</think>"), token("False", **{"False": 0.5})], 0),
        ([token("True")], 1),
        (None, 1),
        ("nonsense", 1),
    ],
)
def test_a_servers_log_probabilities_are_read_at_the_answer(tokens, expected):
    def respond(handler, body):
        assert body["logprobs"]
        answer = completion("True")
        answer["choices"][0]["logprobs"] = tokens and {"content": tokens}
        handler.send(200, answer)

    assert parse_probability(text_from(respond)) == pytest.approx(expected)


def test_a_server_that_refuses_log_probabilities_still_gives_its_verdict(caplog):
    def respond(handler, body):
        if body.keys() & {"logprobs", "top_logprobs"}:
            return handler.send(400, {"error": {"message": "Unsupported parameter: 'logprobs'"}})
        return handler.send(200, completion("False"))

    assert text_from(respond) == "False"
    assert "counts as certain" in caplog.text


def test_the_store_keeps_it_apart_from_the_plain_question(tmp_path):
    keys = [call_key("m", own) for own in (REQUEST, replace(REQUEST, weighed=False))]
    with Store(tmp_path / "store.duckdb") as store:
        store.add("m", REQUEST, reply("0.25"), None)
    with Store(tmp_path / "store.duckdb", read_only=True) as store:
        assert {key: own.reply.text for key, own in store.find(keys).items()} == {keys[0]: "0.25"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["HuggingFaceTB/SmolLM2-135M-Instruct", "google/flan-t5-small"])
def test_the_embedded_engines_probability_agrees_with_its_choice(name):
    requests = [
        REQUEST,
        replace(REQUEST, choices=("False", "True")),
        replace(REQUEST, weighed=False),
    ]
    replies = dict(EmbeddedEngine(name, float32=True).generate(requests))
    true, false = (float(replies[at].text) for at in (0, 1))
    assert 0 < true < 1
    assert true + false == pytest.approx(1, abs=1e-4)
    assert replies[2].text == str(true > 0.5)
