"""Two cells at once on a server: what a run may count on all the same."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from lscg.errors import LscgError
from lscg.llm.protocol import Request
from pipeline.params import Model
from pipeline.store.replies import Store
from pipeline.tasks.overlap import pending_cells
from tests.flows.harness import wait_for
from tests.support import chat_server, completion

CONCURRENCY = 4


class Echo:
    """Replies with the prompt. `before(prompt)` may wait, or return a status to refuse with."""

    def __init__(self, before=lambda _: time.sleep(0.01)):
        self.before, self.asked, self.running, self.most = before, Counter(), 0, 0
        self._lock = threading.Lock()

    def __call__(self, handler, body):
        prompt = body["messages"][-1]["content"]
        with self._lock:
            self.asked[prompt] += 1
            self.running += 1
            self.most = max(self.most, self.running)
        status = self.before(prompt)
        with self._lock:
            self.running -= 1
        handler.send(status or 200, completion(prompt))


def ask(prompts, engine):
    replies = dict(engine.generate([Request(prompt, 0, 8) for prompt in prompts]))
    return [replies[position].text for position in range(len(prompts))]


def outcomes(folder, server, cells, run_cell=ask, **settings):
    grid = SimpleNamespace(judging=None, cells=lambda _: cells, run_cell=run_cell)
    with chat_server(server) as url, Store(folder / "replies.duckdb") as store:
        model = Model(
            name="tiny", engine="http", url=url, max_tokens=8, concurrency=CONCURRENCY, **settings
        )
        with pending_cells(grid, model, store, lambda _: None) as pending:
            for cell in pending:
                yield cell.rows(), cell.usage.new_calls, cell.usage.stored_calls


def prompts(letter, count=12):
    return [f"{letter}{number}" for number in range(count)]


def test_the_next_cell_is_asked_while_one_waits_for_its_last_reply(tmp_path):
    def before(prompt):
        if prompt == "a0":
            wait_for(lambda: "b0" in server.asked, 20)

    server, cells = Echo(before), [prompts("a"), prompts("b")]
    assert [rows for rows, *_ in outcomes(tmp_path, server, cells)] == cells
    assert set(server.asked.values()) == {1}


def test_cells_together_keep_within_the_models_concurrency(tmp_path):
    server = Echo(lambda _: time.sleep(0.05))
    assert len(list(outcomes(tmp_path, server, [prompts(letter, 5) for letter in "abcd"]))) == 4
    assert server.most == CONCURRENCY


def test_a_call_that_two_cells_share_is_made_once(tmp_path):
    server, cells = Echo(), [prompts("a", 3), [*prompts("a", 3), "b"], ["b"]]
    assert list(outcomes(tmp_path, server, cells)) == [
        (cells[0], 3, 0),
        (cells[1], 1, 3),
        (cells[2], 0, 1),
    ]
    assert set(server.asked.values()) == {1}


def two_rounds(cell, engine):
    return ask([f"{text}!" for text in ask(cell, engine)], engine)


def test_every_strategy_runs_on_the_flows_own_thread(tmp_path):
    def run_cell(cell, engine):
        return two_rounds(cell, engine), threading.current_thread()

    done = outcomes(tmp_path, Echo(), [["a"], ["b"], ["c"]], run_cell)
    here = threading.current_thread()
    assert [rows for rows, *_ in done] == [([f"{letter}!"], here) for letter in "abc"]


def test_a_strategy_may_ask_from_threads_of_its_own(tmp_path):
    def run_cell(cell, engine):
        with ThreadPoolExecutor(3) as threads:
            return list(threads.map(lambda prompt: ask([prompt], engine)[0], cell))

    cells = [prompts("a"), prompts("b")]
    assert [rows for rows, *_ in outcomes(tmp_path, Echo(), cells, run_cell)] == cells


def test_a_later_cells_refusal_lets_the_one_before_take_all_its_steps(tmp_path):
    server = Echo(lambda prompt: 400 if prompt.startswith("b") else time.sleep(0.2))
    done = outcomes(tmp_path, server, [["a"], prompts("b")], two_rounds)
    assert next(done)[0] == ["a!"]
    with pytest.raises(LscgError, match="refused the request: HTTP 400"):
        next(done)


def test_a_failure_stores_the_next_cells_replies_that_are_on_their_way(tmp_path):
    def before(prompt):
        if prompt != "a":
            return time.sleep(0.5)
        wait_for(lambda: len(server.asked) > 1, 20)
        return 400

    server = Echo(before)
    with pytest.raises(LscgError, match="HTTP 400"):
        next(outcomes(tmp_path, server, [["a"], prompts("b", 40)]))
    sent = [prompt for prompt in server.asked if prompt != "a"]
    assert 0 < len(sent) < 40
    assert next(outcomes(tmp_path, server, [sent])) == (sent, 0, len(sent))


def test_a_refusal_keeps_the_cells_before_it_and_starts_none_after(tmp_path):
    server = Echo(lambda prompt: 400 if prompt == "b0" else time.sleep(0.1))
    done = outcomes(tmp_path, server, [prompts("a", 2), ["b0"], prompts("c")])
    assert next(done) == (prompts("a", 2), 2, 0)
    with pytest.raises(LscgError, match="refused the request: HTTP 400"):
        next(done)
    assert set(server.asked) == {"a0", "a1", "b0"}


def test_a_failure_ends_the_next_cells_tries(tmp_path):
    def before(prompt):
        if prompt == "b":
            return 503
        wait_for(lambda: "b" in server.asked, 20)
        return 402

    server = Echo(before)
    with pytest.raises(LscgError, match="quota is spent"):
        next(outcomes(tmp_path, server, [["a"], ["b"]]))
    assert server.asked["b"] <= 2


def test_stored_replies_need_no_key(tmp_path):
    list(outcomes(tmp_path, Echo(), [["a"]]))
    done = outcomes(tmp_path, Echo(), [["a"], ["b"]], api_key_variable="NOT_SET")
    assert next(done) == (["a"], 0, 1)
    with pytest.raises(LscgError, match="NOT_SET is not set"):
        next(done)
