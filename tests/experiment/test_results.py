import csv
import io
import shutil
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.cli import main
from lscg.errors import LscgError
from pipeline import paths
from pipeline.command import load_params
from pipeline.commands.table_output import spreadsheet_cell
from pipeline.store.replies import Store
from pipeline.store.runs import Recorder
from pipeline.store.stored_engine import StoredEngine, Usage
from pipeline.tasks import grid_of
from tests.flows import harness
from tests.support import FIXTURES, ScriptedEngine, edit_params

REPLY = '=HYPERLINK("x")\0\x1b[2J\n--- call 9\n<answer>True</answer>'


def record(task, answer):
    grid = grid_of(task, load_params())
    cells = harness.cells(grid)
    with Store(paths.STORE) as store, Recorder(grid.name, grid.title, len(cells)) as recorder:
        engine = StoredEngine(store, "m", lambda: ScriptedEngine(lambda _: answer))
        for cell in cells:
            recorder.count(usage := Usage())
            engine.usage = usage
            samples = grid.run_cell(cell, engine)
            recorder.add_cell(samples, grid.summary(samples, usage))
    return recorder.run


@pytest.fixture
def run(workspace):
    harness.prepare(workspace)
    return record("word-checker", REPLY)


@pytest.fixture
def results(capsys):
    def call(*arguments, status=0):
        assert main(["results", *arguments]) == status
        return capsys.readouterr()[status > 0]

    return call


def test_runs_and_their_tables_are_printed(run, results):
    assert results().splitlines()[1].split()[:6] == [
        run.id,
        "word-checker",
        "completed",
        "2/2",
        "60",
        "0",
    ]
    header, row = map(str.split, results("table", run.id[:8], "--strategy", "simple").splitlines())
    cell = dict(zip(header, row, strict=True))
    assert (cell["n"], cell["accuracy"], cell["recall"], cell["new_calls"]) == (
        "12",
        "0.500",
        "1.000",
        "12",
    )
    samples = results("table", "word-checker", "--samples")
    assert (len(samples.splitlines()), "\x1b" in samples) == (1 + harness.ROWS, False)


def test_parquet_is_exact_and_csv_is_safe(run, results):
    for name in ("out.parquet", "out.csv"):
        results("table", "--samples", "--output", name)
    assert list(pd.read_parquet("out.parquet")["reply"]) == [REPLY] * harness.ROWS
    rows = list(csv.DictReader(io.StringIO(Path("out.csv").read_bytes().decode("utf-8-sig"))))
    assert len(rows) == harness.ROWS
    assert rows[0]["reply"].startswith('\'=HYPERLINK("x")\\x00\\x1b[2J\n')


@given(st.sampled_from(["", " ", "\n", "\ufeff"]), st.sampled_from("=+-@\uff1d"), st.text())
def test_no_text_starts_a_formula(space, sign, rest):
    assert spreadsheet_cell(space + sign + rest).startswith("'")


@pytest.mark.parametrize(
    ("value", "cell"), [(-0.5, -0.5), ("a - b", "a - b"), ("a;=1", "a;'=1"), (["=a"], '["=a"]')]
)
def test_other_cells_stay_as_they_are(value, cell):
    assert spreadsheet_cell(value) == cell


def test_an_exchange_has_every_call_and_cannot_drive_the_terminal(run, results):
    shown = results("show", "--id", "3", "--strategy", "best_of_n")
    headings = [line for line in shown.splitlines() if line.startswith("---")]
    assert headings[-2:] == ["--- call 4, prompt", "--- call 4, reply (stop, 2 tokens)"]
    assert (len(headings), "\x1b" in shown, "verdict: True" in shown) == (8, False, True)
    paths.STORE.unlink()
    assert "call 1 is no longer in the store" in results("show")


def test_a_moderated_sentence_shows_its_own_calls(run, results):
    grids = {name: dict(harness.GRID) for name in ("simple", "verified")}
    edit_params(Path(), {"moderator.strategies": grids})
    record("language-moderator", "")
    for strategy, prompt in (("simple", "Sentence: The dog has 1"), ("verified", "[dog] has 1")):
        shown = results("show", "--id", "1", "--strategy", strategy)
        assert f"{prompt} bones." in shown
        assert "has 11 bones" not in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["table", "nightly"], "no run or task 'nightly'"),
        (["table", "--size", "7"], "no finished cell of size 7; it has 5"),
        (["table", "--output", "out.xls"], "end its name in .csv or .parquet"),
        (["table", "--output", "no/out.csv"], "cannot write no/out.csv: No such file"),
        (["show", "--id", "99"], "no sample 99 there; its ids start 0, 1"),
    ],
)
def test_a_mistake_is_named(run, results, arguments, message):
    assert message in results(*arguments, status=2)


def test_a_failed_run_keeps_its_error(workspace, results):
    assert "there is no run" in results(status=2)
    with pytest.raises(LscgError), Recorder("word-checker", "tiny", 2):
        raise LscgError("the server is down")
    assert "its status is failed: the server is down" in results("table", status=2)


def test_a_run_of_format_1_opens_and_a_newer_one_is_refused(workspace, results):
    folder = shutil.copytree(FIXTURES / "run-v1", paths.RUNS / "old")
    assert "0.500" in results("table", "old")
    assert "sentence: The dog has 1 bones." in results("show", "old", "--id", "1")
    record = folder / "run.json"
    record.write_text(record.read_text().replace('"format_version":1', '"format_version":2'))
    assert "run format 2" in results("table", "old", status=2)
