"""Rows of cells, as every kind of table gives them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lscg.reading.cells import cells_of, row_pattern

SPREADSHEET_ERRORS = frozenset(
    {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"}
)
QUOTED = re.compile(r'"((?:[^"]|"")++)",?|\u201c([^\u201d]+)\u201d,?')
# How exports keep a spreadsheet from reading text as a number or a formula.
_GUARDED = re.compile(r'\A(?:="(.*)"|\'([-=+@].*))\Z')
_FIGURE = re.compile(r"[-+(]?[$€£]?\d[\d\s.,:/'TZeE+-]*[%)€]?")


class Row(NamedTuple):
    line: int
    cells: list[str]
    raw: str = ""
    """As it was written, in delimited text."""

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class LostCell(str):
    """A cell whose text the spreadsheet did not keep."""

    reason = ""


def loss_in(cell: str) -> str:
    """What a spreadsheet left in place of the cell's text, if it did."""
    if isinstance(cell, LostCell):
        return cell.reason
    is_error = cell in SPREADSHEET_ERRORS
    return f"the spreadsheet error {cell}: format the cell as text" if is_error else ""


def split_rows(text: str, separator: str) -> Iterator[Row]:
    """Every line end of the text is a line feed."""
    line = 1
    for raw in row_pattern(separator).findall(f"{text}\n"):
        if '"' in raw:
            cells = [cell.text.strip() for cell in cells_of(raw, separator) if cell.end_mark]
        else:
            cells = list(map(str.strip, raw.split(separator) if separator else [raw]))
        if "=" in raw or "'" in raw:
            cells = [_GUARDED.sub(r"\1\2", cell) for cell in cells]
        yield Row(line, cells, raw)
        line += raw.count("\n")


def is_figure(cell: str) -> bool:
    """Whether the cell is a number, a date or a time."""
    return bool(_FIGURE.fullmatch(cell))


def without_quotes(text: str) -> str:
    quoted = QUOTED.fullmatch(text)
    return (quoted[1] or quoted[2]).replace('""', '"') if quoted else text
