"""The HTTP engine and the flow against the real SGLang server, on the CPU."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import httpx
import pytest

from lscg.errors import LscgError
from lscg.llm import http, openai_format
from lscg.llm.answers import parse_verdict
from lscg.llm.http import HttpEngine
from lscg.llm.protocol import LENGTH, STOP, TOO_LONG, Request
from lscg.strategies import strategy_names
from tests.sglang.servers import MODEL
from tests.support import edit_params

pytestmark = pytest.mark.sglang

VERDICTS = ("True", "False")


def test_choices_cut_off_replies_and_overflow(url):
    engine = HttpEngine(url, MODEL)
    requests = [
        Request("Write a long story.", 0.4, 4),
        Request("dog " * 5000, 0.2, 4),
        Request("dog " * 4000, 0.2, 500),
        *(Request(f"Is {number} even?", 0.2, 8, VERDICTS) for number in range(8)),
    ]
    replies = dict(engine.generate(requests))
    assert engine.context_window == 4096
    assert (replies[0].finish_reason, replies[0].completion_tokens) == (LENGTH, 4)
    assert replies[1].finish_reason == replies[2].finish_reason == TOO_LONG
    for position in range(3, 11):
        assert (replies[position].text in VERDICTS, replies[position].finish_reason) == (True, STOP)


def test_gives_the_probability_of_a_choice(url):
    request = Request("Is 4 even? Answer True or False.", 0, 8, VERDICTS, weighed=True)
    [(_, reply)] = HttpEngine(url, MODEL).generate([request])
    assert 0 < float(reply.text) < 1


def test_the_request_that_other_servers_get_constrains_too(url):
    request = Request("Is 4 even?", 0, 40, VERDICTS)
    body = openai_format.chat_body(request, openai_format.ServedModel(id=MODEL))
    response = httpx.post(f"{url}/v1/chat/completions", json=body, timeout=300)
    assert parse_verdict(openai_format.read_reply(response.content, 0).text) is not None


@pytest.mark.parametrize(
    ("prompt", "word"),
    [("What is the capital of France?", "paris"), ("What is the capital of Iceland?", "Reykjavik")],
)
def test_a_banned_word_stays_out(url, prompt, word):
    free = Request(prompt, 0, 14)
    replies = dict(HttpEngine(url, MODEL).generate([free, replace(free, banned=(word,))]))
    said = [bool(re.search(rf"\b{word}\b", replies[at].text, re.IGNORECASE)) for at in (0, 1)]
    assert said == [True, False], replies


def test_examples_are_earlier_turns(url):
    request = Request("Capital of France?", 0, 8, examples=(("Capital of Italy?", "Rome"),))
    [(_, reply)] = HttpEngine(url, None).generate([request])
    assert reply.text == "Paris"


def test_a_reply_follows_its_schema(url):
    properties = {"score": {"enum": [1, 2, 3]}, "fine": {"type": "boolean"}}
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    request = Request("Write a poem.", 0, 60, json_schema=json.dumps(schema))
    [(_, reply)] = HttpEngine(url, MODEL).generate([request])
    answer = json.loads(reply.text)
    assert (answer["score"] in (1, 2, 3), type(answer["fine"])) == (True, bool)


def test_the_order_of_requests_makes_the_prefix_cache_hit(url, monkeypatch):
    def hit_rate(topic):
        prompts = [f"{number}: " + f"{topic} " * 150 for number in range(4)]
        requests = [Request(text, 0.4, 1, repeat=judge) for text in prompts for judge in range(3)]
        replies = dict(HttpEngine(url, MODEL, concurrency=4).generate(requests)).values()
        return sum(r.cached_tokens for r in replies) / sum(r.prompt_tokens for r in replies)

    ordered = hit_rate("dog")
    monkeypatch.setattr(http, "cache_order", lambda requests, _: range(len(requests)))
    as_given = hit_rate("cat")
    print(f"hit rate {ordered:.2f}, and {as_given:.2f} in the order given")
    # Two of every three prompts have been seen before.
    assert ordered > 0.6
    assert ordered >= as_given


def test_a_wrong_model_name_is_refused(url):
    with pytest.raises(LscgError, match=f"it has {MODEL}"):
        _ = HttpEngine(url, "another").context_window


def test_every_strategy_through_dvc(url, workspace):
    model = {"name": MODEL, "engine": "http", "url": url}
    grid = {name: {"sizes": [5], "sentences": 4, "temperature": 0.4} for name in strategy_names()}
    models = [model | {"answer_mode": "constrained", "max_tokens": 12}]
    edit_params(workspace, {"models": models, "word_checker.strategies": grid})
    (workspace / ".venv").symlink_to(sys.prefix)
    # Word Checker alone: an embedded model crawls beside a server that spins on one of two cores.
    subprocess.run([sys.executable, "-m", "dvc", "repro", "score"], check=True)
    cells = json.loads((workspace / "metrics/word_checker.json").read_text())[MODEL]
    assert sorted(cells) == strategy_names()
    assert [cells[name]["f5"]["unparsed"] for name in cells if name != "explicit"] == [0] * (
        len(cells) - 1
    )
    assert cells["best_of_n"]["f5"]["prompt_tokens"] > 3 * cells["simple"]["f5"]["prompt_tokens"]
