"""CSV and TSV, with whichever separator the spreadsheet chose."""

import re
from collections.abc import Iterator

from lscg.reading.rows import SEPARATOR_LINE, Row, split_rows
from lscg.reading.source import MAX_VALUES
from lscg.words.lists._collector import Collector
from lscg.words.lists._headers import is_surely_header
from lscg.words.lists._table import Table, find_table, read_table

_SEPARATORS = "\t;,|"
_SAMPLE_LINES = 200


def declares_separator(lines: list[str]) -> bool:
    return bool(SEPARATOR_LINE.fullmatch(lines[0]))


def read_delimited(lines: list[str], column: str | None, out: Collector) -> None:
    if declared := SEPARATOR_LINE.fullmatch(lines[0]):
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
    for row in split_rows(lines, separator):
        if (line := lines[row.line - 1]).startswith(("# ", "## ")):
            # numpy writes the header as a comment.
            name = row.cells[0].lstrip("# ")
            is_header = len(row.cells) > 1 and " " not in name and is_surely_header(name)
            yield Row(row.line, [name, *row.cells[1:]] if is_header else [line])
        else:
            yield row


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
