from pathlib import Path

import pytest

from lscg.errors import LscgError
from pipeline import paths
from pipeline.command import load_params
from pipeline.commands import dry_run as plan
from pipeline.store.replies import Store
from pipeline.store.stored_engine import StoredEngine
from pipeline.tasks import grid_of
from tests.flows import harness
from tests.support import ScriptedEngine, edit_params


@pytest.fixture(autouse=True)
def _grid(workspace, dead_url, monkeypatch):
    harness.prepare(workspace)
    harness.attach(workspace, dead_url)
    moderator = {"name": "tiny", "engine": "http", "url": dead_url, "max_tokens": 20}
    strategies = {"simple": dict(harness.GRID)}
    edit_params(workspace, {"moderator.models": [moderator], "moderator.strategies": strategies})
    monkeypatch.setattr(plan, "_token_counter", lambda *_: len)


def ahead(built=("pools",)):
    return plan.plan(load_params(), built.__contains__).set_index("task").to_dict("index")


def run(cells):
    params = load_params()
    engine = ScriptedEngine(lambda request: f"<answer>owl, {request.repeat}</answer>")
    grid = grid_of("word-checker", params)
    with Store(paths.STORE) as store:
        for cell in harness.cells(grid)[cells]:
            grid.run_cell(cell, StoredEngine(store, "http:tiny", lambda: engine))
    return engine.requests


def test_the_plan_is_what_a_run_then_does_less_what_is_stored():
    edit_params(Path(), {"word_checker.strategies.explicit": dict(harness.GRID)})
    before = ahead()
    assert not paths.STORE.exists()
    assert before["language-moderator"]["most_reply_tokens"] == harness.SENTENCES * 20
    first = run(slice(2))
    between = ahead()["word-checker"]
    last = run(slice(2, None))
    assert before["word-checker"]["calls_ahead"] == len(first + last) == 7 * harness.SENTENCES
    assert (between["stored_calls"], between["calls_ahead"]) == (len(first), len(last))
    assert between["prompt_tokens"] == sum(len(request.prompt) for request in last)
    assert ahead()["word-checker"]["calls_ahead"] == 0


def test_missing_shortlists_are_estimated_and_missing_pools_are_an_error(caplog):
    grids = {name: dict(harness.GRID) for name in ("cot", "rag", "focusnet")}
    edit_params(Path(), {"word_checker.strategies": grids})
    assert ahead()["word-checker"]["calls_ahead"] == 3 * harness.SENTENCES
    assert "the shortlists of rag are not up to date" in caplog.text
    with pytest.raises(LscgError, match="dvc repro pools"):
        ahead(built=())
