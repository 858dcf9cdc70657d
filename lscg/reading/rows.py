"""Rows of cells, and splitting CSV and TSV into them."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

SPREADSHEET_ERRORS = frozenset(
    {"#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"}
)
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
QUOTED = re.compile(r'"((?:[^"]|"")++)",?|\u201c([^\u201d]+)\u201d,?')
# How exports keep a spreadsheet from reading text as a number or a formula.
_GUARDED = re.compile(r'="(.*)"|\'([-=+@].*)')


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class LostCell(str):
    """A cell whose text the spreadsheet did not keep."""

    reason = ""


def split_rows(lines: list[str], separator: str) -> Iterator[Row]:
    """An empty separator gives a single column."""
    # NULs were removed from the text, so that splits nothing.
    separator = separator if separator not in ("", '"') else "\0"
    position = 0
    while position < len(lines):
        start = position
        rest = (lines[index].rstrip(" ") + "\n" for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                yield _row(position + 1, cells, lines[position])
                position = start + reader.line_num
        except csv.Error:
            # A stray quote must not swallow the lines after it.
            cells = [_unquoted(cell.strip()) for cell in lines[position].split(separator)]
            yield _row(position + 1, cells, lines[position])
            position += 1


def _row(number: int, cells: list[str], line: str) -> Row:
    cells = [cell.strip() for cell in cells]
    if "=" in line or "'" in line:
        cells = [_unguarded(cell) for cell in cells]
    return Row(number, cells)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _unguarded(cell: str) -> str:
    guarded = _GUARDED.fullmatch(cell)
    return guarded[1] or guarded[2] or "" if guarded else cell


def without_quotes(text: str) -> str:
    quoted = QUOTED.fullmatch(text)
    return (quoted[1] or quoted[2]).replace('""', '"') if quoted else text
