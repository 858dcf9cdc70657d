"""Word lists, rule files and `--column` read a table alike."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.cli._csv_input import findings_in_column
from lscg.reading.cells import SEPARATORS, cells_of
from lscg.reading.rows import split_rows
from lscg.rules.files import read_rules
from lscg.words.lists import read_entries

TEXTS = ["ski, then swim", 'say "no" twice', "free trial"]
ROWS = [["id", "text"], *([str(number), text] for number, text in enumerate(TEXTS, 1))]
CELL = st.text('ab ,;|\t"\n', max_size=6).map(str.strip)


def written(rows, separator=",", **options):
    csv.writer(file := io.StringIO(), delimiter=separator, **options).writerows(rows)
    return file.getvalue()


def column_of(chunks, column):
    texts = []
    list(findings_in_column(None, chunks, "file", column, texts))
    return [text for _, text in texts]


@pytest.mark.filterwarnings("ignore::lscg.ListWarning")
@pytest.mark.parametrize("separator", SEPARATORS)
@pytest.mark.parametrize("above", ["", "Text\n", "Export, 2025\n\n", "# a, b; c\n", "sep={}\n"])
def test_all_three_find_the_same_column(tmp_path, separator, above):
    table = above.format(separator) + written(ROWS, separator)
    (path := tmp_path / "table.csv").write_text(table, newline="")
    assert [entry.text for entry in read_entries(path, column="Text")] == TEXTS
    assert [rule.text for rule in read_rules(path, column="Text")] == TEXTS
    assert column_of([table], "Text") == TEXTS


def test_a_column_number_is_not_looked_for_among_the_cells():
    assert column_of([written(ROWS)], "2") == ["text", *TEXTS]


def test_a_quote_in_tsv_hides_no_row():
    assert column_of(['id\ttext\n1\t"ski\n2\tswim\n'], "text") == ['"ski', "swim"]


def test_a_data_frame_reads_alike_as_words_and_as_rules(tmp_path):
    frame = {"columns": ROWS[0], "index": [0, 1, 2], "data": ROWS[1:]}
    (path := tmp_path / "frame.json").write_text(json.dumps(frame))
    assert [entry.text for entry in read_entries(path)] == TEXTS
    assert [[rule.id, rule.text] for rule in read_rules(path)] == ROWS[1:]


@given(st.lists(st.lists(CELL, min_size=2, max_size=3)), st.sampled_from(SEPARATORS))
def test_rows_are_those_that_the_csv_module_wrote(rows, separator):
    text = written(rows, separator, lineterminator="\n")
    assert [row.cells for row in split_rows(text, separator) if len(row.cells) > 1] == rows


@given(st.text('a ,"\r\n'))
def test_each_character_of_a_cell_points_at_its_source(source):
    for cell in cells_of(source, ","):
        assert "".join(source[at] for at in cell.offsets()[:-1]) == cell.text


@given(st.lists(st.tuples(CELL, CELL.filter(bool)), min_size=1), st.integers(1, 9))
def test_a_stream_may_be_cut_anywhere(rows, size):
    text = written([ROWS[0], *rows])
    chunks = [text[start : start + size] for start in range(0, len(text), size)]
    assert column_of(chunks, "text") == [cell for _, cell in rows]


def test_a_header_may_be_written_as_a_comment():
    assert column_of(["# id,text\n1,ski\n"], "text") == ["ski"]
