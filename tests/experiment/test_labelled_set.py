import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.errors import LscgError
from pipeline.command import load_params
from pipeline.tasks import grid_of
from pipeline.tasks.labelled_set import read_labelled_set
from tests.experiment.test_plugins import first_cell
from tests.flows import harness
from tests.support import edit_params, workbook

CASES = [("We swam, fast.", ["swim", "ice cream"], True), ("Caf\u00e9 au lait", ["ski"], False)]
HEADER = "text,constraints,label\n"


def cases_of(path, kind="words"):
    table = read_labelled_set(path, kind)
    return list(table[["sentence", "words", "invalid"]].itertuples(index=False, name=None))


def as_frame():
    return pd.DataFrame(CASES, columns=["text", "constraints", "label"])


SAVED = {
    "plain.csv": f'{HEADER}"We swam, fast.",swim; ice cream,1\nCaf\u00e9 au lait,ski,0\n'.encode(),
    "excel.csv": "Label;Text;Constraints;Note\r\nTRUE;We swam, fast.;swim, ice cream;x\r\n;;;\r\n"
    "FALSE;Caf\u00e9 au lait;ski;\r\n".encode("cp1252"),
    "unicode.txt": "text\tconstraints\tlabel\nWe swam, fast.\tswim|ice cream|swim\tyes\n"
    "Caf\u00e9 au lait\tski\t0.0".encode("utf-16"),
    "pandas.csv": as_frame().to_csv().encode(),
    "records.json": as_frame().to_json(orient="records").encode(),
    "lines.jsonl": as_frame().to_json(orient="records", lines=True).encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them_give_the_same_cases(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert cases_of(tmp_path / name) == CASES


def test_a_workbook_does_too(tmp_path):
    rows = [[text, "\n".join(words), label] for text, words, label in CASES]
    workbook(cases=[["text", "constraints", "label"], *rows]).save(tmp_path / "cases.xlsx")
    assert cases_of(tmp_path / "cases.xlsx") == CASES


TEXTS = st.text(st.sampled_from("ab ,;|\"'\u00e9"), max_size=12).map(lambda text: f"A{text}z")


@given(
    st.lists(
        st.tuples(TEXTS, st.lists(TEXTS, min_size=1, max_size=3, unique=True), st.booleans()),
        min_size=1,
        max_size=4,
    )
)
def test_any_text_survives_csv_with_json_lists(tmp_path_factory, cases):
    csv.writer(text := io.StringIO()).writerows((t, json.dumps(c), label) for t, c, label in cases)
    (path := tmp_path_factory.mktemp("set") / "cases.csv").write_text(HEADER + text.getvalue())
    assert cases_of(path, "rules") == cases


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "text,words,label\nHi,ski,1",
            "needs one each of text, constraints, label; found text, words",
        ),
        (HEADER + "Hi,ski,1\nHo,ski,maybe", r"cases\.csv:3: the label is 'maybe'"),
        (HEADER + "Hi,ski,", "the label is ''"),
        (HEADER + "Hi, ; ,1", "at least one constraint"),
        (HEADER + "Hi,ski,snow,1", "more cells than the header"),
        (HEADER + "Hi,['ski' 'snow'],1", "must be a JSON list"),
        (HEADER + "Hi,Never feed the monkeys in the park.,1", "--constraints rules"),
        (HEADER + 'Hi,"If it rains, stay in, and do not swim.",1', "--constraints rules"),
        (HEADER, "has no cases"),
        ('[{"text": "Hi", "constraints": [["a"]], "label": 1}]', "at least one constraint"),
    ],
)
def test_no_case_is_dropped_or_guessed(tmp_path, text, message):
    (tmp_path / "cases.csv").write_text(text)
    with pytest.raises(LscgError, match=message):
        cases_of(tmp_path / "cases.csv")


def test_sizes_choose_cases_and_rules_get_their_own_prompt(workspace):
    (workspace / "cases.csv").write_text(
        HEADER + 'Hi,"Be kind, always.|Be brief.",1\nHo,Be kind.,0'
    )
    task = {
        "file": "cases.csv",
        "constraints": "rules",
        "strategies": {"simple": {"sizes": [2, 1]}},
    }
    edit_params(workspace, {"tasks": {"mine": task}})
    assert [cell.size for cell in harness.cells(grid_of("mine", load_params()))] == [2, 1]
    rows, (request,) = first_cell("mine", "violated")
    assert (list(rows["id"]), list(rows["verdict"])) == ([1], [True])
    assert "- Be kind, always.\n- Be brief.\nText: Hi" in request.prompt
    edit_params(workspace, {"tasks.mine.strategies.simple.sizes": [7]})
    with pytest.raises(LscgError, match="has 7 constraints; they have 1, 2"):
        first_cell("mine")
