import datetime

import pytest

from lscg.errors import LscgError
from lscg.words.entry import Entry
from tests.support import workbook


def test_titles_and_margins_are_passed_over(lists):
    rows = [["Banned words"], [], [None, "No.", "Term", "Use instead"], [None, 1, "utilize", "use"]]
    assert lists.entries("list.xlsx", workbook(Sheet=rows)) == [Entry("utilize", "use")]


def test_cells_read_as_they_were_typed(lists):
    book = workbook(Sheet=[["word"], [420], [True], [1.1], [1], [7], [5], [2.5], ["NA"]])
    for row, number_format in {4: "0.00", 5: "0%", 6: "000", 7: '"$"#,##0'}.items():
        book.active.cell(row, 1).number_format = number_format
    expected = ["420", "true", "1.10", "100%", "007", "$5", "2.5", "NA"]
    assert lists.words("list.xlsx", book) == expected


def test_cells_that_lost_their_text_are_reported(lists):
    book = workbook(Sheet=[["word"], [datetime.date(2001, 9, 11)], ["=B1"], ["#NAME?"], ["ski"]])
    reports = [(2, "2001-09-11"), (3, "=B1"), (4, "#NAME?")]
    assert lists.words("list.xlsx", book, reports=reports) == ["ski"]


def test_every_sheet_of_words_is_read(lists):
    book = workbook(
        ReadMe=[["Ask Legal first"]],
        Sport=[["word"], ["ski"]],
        More=[["swim"], ["run"]],
        Allowed=[["word"], ["walk"]],
        Staff=[["city", "floor"], ["Rome", 2]],
        Old=[["word"], ["hop"]],
    )
    book["Old"].sheet_state = "hidden"
    reports = [(1, "hidden sheet 'Old'"), (1, "'Allowed'"), (1, "'Staff'")]
    assert lists.words("list.xlsx", book, reports=reports) == ["ski", "swim", "run"]
    assert lists.words("list.xlsx", book, column="allowed", reports=reports[:1]) == ["walk"]


def test_a_workbook_is_recognised_under_any_name(lists):
    assert lists.words("list.csv", workbook(Sheet=[["ski"], ["no"]])) == ["ski", "no"]


def test_a_cut_off_workbook_is_refused(lists):
    raw = lists.save("whole.xlsx", workbook(Sheet=[["ski"]])).read_bytes()
    with pytest.raises(LscgError, match="not a readable workbook"):
        lists.words("list.xlsx", raw[:900])
