"""A researcher's own files. tests/test_end_to_end.py takes one of each kind to the report."""

from pathlib import Path

import pytest

from lscg.errors import LscgError
from pipeline import paths
from pipeline.command import load_params
from pipeline.engines import identity_of
from pipeline.store.replies import Store
from pipeline.store.stored_engine import StoredEngine
from pipeline.tasks import grid_of
from tests.extending import follow_the_page
from tests.flows import harness
from tests.support import ScriptedEngine, edit_params


def first_cell(task, answer="True"):
    grid, engine = grid_of(task, load_params()), ScriptedEngine(lambda _: answer)
    with Store(paths.STORE) as store:
        rows = grid.run_cell(harness.cells(grid)[0], StoredEngine(store, "m", lambda: engine))
    return rows, engine.requests


@pytest.fixture
def own(workspace):
    harness.prepare(workspace)

    def write(text, folder=paths.OWN_STRATEGIES, name="mine", section="word_checker"):
        (folder / f"{name}.py").write_text(f"from pipeline.api import *\n{text}")
        edit_params(workspace, {f"{section}.strategies": {name: dict(harness.GRID)}})

    return write


def test_a_strategys_template_is_text_or_a_file_and_stays_its_own(own):
    Path("plugins/strategies/mine.j2").write_text("{{ words[0] }} in {{ sentence }}")
    own(
        "from pathlib import Path\n"
        "templates = {'question': Path(__file__).with_suffix('.j2')}\n"
        "STRATEGY = Strategy(load_strategy('simple').converse, templates=templates)"
    )
    edit_params(Path(), {"word_checker.strategies.simple": dict(harness.GRID)})
    grid = grid_of("word-checker", load_params())
    engine = ScriptedEngine(lambda _: "True")
    with Store(paths.STORE) as store:
        for cell in harness.cells(grid):
            grid.run_cell(cell, StoredEngine(store, "m", lambda: engine))
    assert engine.requests[0].prompt == "dog in The dog has 11 bones.\nAnswer True or False."
    assert engine.requests[-1].prompt.startswith("Sentence: ")


def test_a_moderators_strategy_is_read_as_a_rewrite(own):
    text = "STRATEGY = asking('fix', 'Fix: {{ sentence }}')"
    own(text, paths.OWN_MODERATOR_STRATEGIES, section="moderator")
    rows, requests = first_cell("language-moderator", "<answer>A pup.</answer>")
    assert (set(rows["status"]), requests[0].prompt) == (
        {"rewritten"},
        "Fix: The dog has 11 bones.",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("STRATEGY = (", r"mine\.py, line 2: '\(' was never closed"),
        ("import nowhere", r"mine\.py, line 2: ModuleNotFoundError"),
        ("strategy = 1", r"mine\.py does not define STRATEGY"),
        ("STRATEGY = print", "is a builtin_function_or_method, not a Strategy"),
        ("STRATEGY = Strategy(None, filter='magic')", "needs the filter magic"),
        ("STRATEGY = asking('lost')", "there is no template 'lost'"),
        ("STRATEGY = asking('x', '{{ wrods }}')", r"x\.j2: 'wrods' is undefined"),
        (
            "def f(case, _):\n yield case['text']\nSTRATEGY = Strategy(f)",
            "line 3: KeyError: 'text'",
        ),
        ("STRATEGY = Strategy(lambda case, steering: [])", "must yield lists of requests"),
        (
            "def f(c, s):\n yield s.ask_freely('cot', **c)\nSTRATEGY = Strategy(f)",
            "must yield lists",
        ),
    ],
)
def test_a_mistake_in_a_plugin_is_named(own, text, message):
    own(text)
    with pytest.raises(LscgError, match=message):
        first_cell("word-checker")


@pytest.mark.parametrize("name", ["cot", "late"])
def test_a_plugin_cannot_pass_for_a_built_in_strategy(own, name):
    own("STRATEGY = asking('cot')", name=name)
    with pytest.raises(LscgError, match=rf"the name of .*{name}\.py is taken"):
        load_params()


def test_an_engines_version_is_in_the_stores_key(workspace):
    follow_the_page(workspace)
    coin, file = load_params().models[-1], Path("plugins/engines/coin.py")
    assert identity_of(coin) == "coin:coin"
    file.write_text(file.read_text().replace("VERSION = 1", "VERSION = 2"))
    assert identity_of(coin) == "coin:coin~2"


def test_cases_without_a_label_are_refused_where_the_scorer_needs_one(workspace):
    text = "from pipeline.api import *\nTASK = Task(lambda _: [{'sentence': 'Hi', 'words': ['a']}])"
    Path("mine.py").write_text(text)
    edit_params(workspace, {"tasks": {"mine": {"file": "mine.py"}}})
    with pytest.raises(LscgError, match=r"`cases` of mine\.py .*'invalid'"):
        first_cell("mine")
