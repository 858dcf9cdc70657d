"""Each fault of a server ends in a clean run's rows, or in a clear error with nothing stored."""

import json
import time
from pathlib import Path

import pandas as pd
import pytest

from lscg.errors import LscgError
from lscg.llm.http import HttpEngine
from pipeline import paths
from pipeline.command import load_params
from pipeline.store.replies import Store
from pipeline.store.stored_engine import StoredEngine
from pipeline.tasks import grid_of
from tests.flows.harness import CALLS, ROWS, Backend, cells, stored
from tests.support import completion

TRANSIENT = {
    "429": lambda handler: handler.send(429, {}, **{"Retry-After": 0}),
    "500": lambda handler: handler.send(500, {"message": "oops"}),
    "503": lambda handler: handler.send(503, {"message": "the queue is full"}),
    "time-out": lambda handler: time.sleep(1.2),
    "dropped": lambda handler: handler.connection.close(),
    "cut body": lambda handler: handler.send(200, b'{"choices', **{"Content-Length": 99}),
    "malformed": lambda handler: handler.send(200, b"<html>"),
    "abort": lambda handler: handler.send(200, completion("<answer>True</answer>", "abort")),
    "absurd usage": lambda handler: handler.send(
        200, completion("Hi") | {"usage": {"prompt_tokens": 2**40}}
    ),
}
BLANK = {"null content": lambda handler: handler.send(200, completion(None))}


def rows(backend, timeout_s=60):
    with backend.serving(Path()), Store(paths.STORE) as store:
        params = load_params()
        options = {"concurrency": 36, "attempts": 4, "first_wait_s": 0.001, "timeout_s": timeout_s}
        http = HttpEngine(params.models[0].url, "tiny", **options)
        engine = StoredEngine(store, "http:tiny", lambda: http)
        grid = grid_of("word-checker", params)
        return pd.concat(grid.run_cell(cell, engine) for cell in cells(grid))


def always(fault):
    return Backend(lambda handler, _: fault(handler) or True)


@pytest.fixture
def clean(grid):
    result = rows(Backend()), stored()
    assert (len(result[0]), len(result[1])) == (ROWS, CALLS)
    paths.STORE.unlink()
    return result


@pytest.mark.parametrize("name", TRANSIENT | BLANK)
def test_a_passing_fault_leaves_no_trace(clean, name):
    fault = (TRANSIENT | BLANK)[name]
    backend = Backend(lambda handler, attempt: attempt == 1 and not fault(handler))
    assert rows(backend, timeout_s=1 if name == "time-out" else 60).equals(clean[0])
    assert stored() == clean[1]
    assert min(backend.attempts.values()) >= 2


@pytest.mark.parametrize("name", TRANSIENT)
def test_a_lasting_fault_is_an_error_and_never_a_reply(grid, name):
    with pytest.raises(LscgError, match="failed 4 times in a row"):
        rows(always(TRANSIENT[name]), timeout_s=0.1 if name == "time-out" else 60)
    assert stored() == []


def test_retry_after_is_honoured(grid):
    asked = []

    def throttle(handler, attempt):
        asked.append(time.monotonic())
        return len(asked) == 1 and not handler.send(429, {}, **{"Retry-After": 1})

    rows(Backend(throttle))
    assert asked[-1] - asked[0] >= 1


@pytest.mark.parametrize(
    ("status", "body", "reply", "finish_reason", "verdict"),
    [
        (200, completion("<answer>True</answer> or", "length"), None, "length", None),
        (200, completion(None, "length", reasoning_content="Hm"), "", "length", None),
        (200, completion(None), "", "stop", None),
        (400, {"message": "longer than the model's context length"}, "", "too_long", None),
        (
            200,
            completion("\ud83d\0<answer>True</answer>"),
            "\ufffd\0<answer>True</answer>",
            "stop",
            True,
        ),
    ],
)
def test_an_odd_reply_is_kept_and_marked(clean, status, body, reply, finish_reason, verdict):
    first = rows(always(lambda handler: handler.send(status, body)))
    assert list(first["id"]) == list(clean[0]["id"])
    assert set(first["finish_reason"]) == {finish_reason}
    assert set(first["verdict"]) == {verdict}
    assert reply is None or set(first["reply"]) == {reply}
    again = Backend()
    assert rows(again).equals(first)
    assert not again.attempts


def test_a_model_that_says_nothing_is_not_asked_again(grid):
    nothing = json.dumps(completion(None) | {"usage": {"completion_tokens": 1}}).encode()
    backend = always(lambda handler: handler.send(200, nothing))
    assert set(rows(backend)["reply"]) == {""}
    assert set(backend.attempts.values()) == {1}
