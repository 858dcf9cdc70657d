"""CSV and TSV, with whichever separator the spreadsheet chose."""

import csv
import re
from collections.abc import Iterator

from lscg.words.lists._collector import MAX_VALUES, Collector
from lscg.words.lists._columns import Row
from lscg.words.lists._headers import is_surely_header
from lscg.words.lists._table import Table, find_table, read_table

_SEPARATORS = "\t;,|"
_SAMPLE_LINES = 200
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
# How exports keep a spreadsheet from reading text as a number or a formula.
_GUARDED = re.compile(r'="(.*)"|\'([-=+@].*)')


def declares_separator(lines: list[str]) -> bool:
    return bool(_DECLARATION.fullmatch(lines[0]))


def read_delimited(lines: list[str], column: str | None, out: Collector) -> None:
    if declared := _DECLARATION.fullmatch(lines[0]):
        separator, lines = declared[1], ["", *lines[1:]]
    else:
        separator = find_separator(lines, column)
    if separator and sum(line.count(separator) for line in lines) > MAX_VALUES:
        raise out.error(1, f"a list may have at most {MAX_VALUES:,} cells")
    if table := find_table(list(_rows(lines, separator)), column):
        if separator:
            _report_spilled_cells(table, out)
        read_table(table, column, out)


def find_separator(lines: list[str], column: str | None) -> str:
    """Choose the separator, or "" for a single column, whose phrases may hold commas."""
    sample = [line for line in lines[: _SAMPLE_LINES * 5] if line.strip()][:_SAMPLE_LINES]
    scores = {}
    for separator in _SEPARATORS:
        if not any(separator in line for line in sample):
            continue
        table = find_table(list(_rows(sample, separator)), column)
        if table is None:
            continue
        rows = table.rows[table.header or 0 :]
        share = sum(len(row.cells) > 1 for row in rows) / len(rows)
        headed = len(table.names()) > 1
        is_punctuation = separator != "\t" and not any(
            re.search(rf"{re.escape(separator)}(?! |\d{{3}}\b)", line) for line in sample
        )
        # One "tl;dr" or "a|b" does not make a table.
        divides = share > (0 if separator in ",\t" else 0.4) and not is_punctuation
        if headed or divides or (share == 1 and table.header is None):
            scores[separator] = (headed, share)
    return max(scores, key=scores.__getitem__, default="")


def header_names(lines: list[str], column: str | None) -> list[str]:
    """The header that the start of the text would have, if it were a table."""
    sample = lines[:_SAMPLE_LINES]
    table = find_table(list(_rows(sample, find_separator(sample, column))), column)
    return table.names() if table else []


def _rows(lines: list[str], separator: str) -> Iterator[Row]:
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
    if line.startswith(("# ", "## ")):
        # numpy writes the header as a comment.
        name = cells[0].lstrip("# ")
        is_header = len(cells) > 1 and " " not in name and is_surely_header(name)
        return Row(number, [name, *cells[1:]] if is_header else [line])
    if "=" in line or "'" in line:
        cells = [_unguarded(cell) for cell in cells]
    return Row(number, cells)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _unguarded(cell: str) -> str:
    guarded = _GUARDED.fullmatch(cell)
    return guarded[1] or guarded[2] or "" if guarded else cell


def _report_spilled_cells(table: Table, out: Collector) -> None:
    if table.header is None:
        return
    width = len(table.names())
    for row in table.rows[table.header + 1 :]:
        if extra := [cell for cell in row.cells[width:] if cell]:
            out.report(
                row.line,
                f"ignored {extra[0][:40]!r}, which lies beyond the header's last column: "
                "put quotes around a cell that holds the separator",
            )
