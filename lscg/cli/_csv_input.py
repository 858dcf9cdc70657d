"""`lscg check --column`."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice

from lscg.cli._console import notify
from lscg.cli._findings import Finding
from lscg.cli._records import MAX_RECORD_LENGTH, Record, Texts, findings_in, lines_of, too_long
from lscg.errors import LscgError
from lscg.words.normalise import fold
from lscg.words.wordlist import WordList

_DELIMITERS = "\t;,|"
# A file with one column may hold any of those in its text, but not this noncharacter.
_NO_DELIMITER = "\uffff"
_MAX_TITLE_ROWS = 20


def findings_in_column(
    words: WordList | None,
    chunks: Iterable[str],
    name: str,
    column: str,
    texts: Texts | None = None,
) -> Iterator[Finding | LscgError]:
    csv.field_size_limit(MAX_RECORD_LENGTH)
    lines = lines_of(chunks, name)
    if not (top := list(islice(lines, _MAX_TITLE_ROWS))):
        return
    delimiter, index, header_end, width = _find_column(top, name, column)
    for record, cells in _rows(chain(top, lines), delimiter, name):
        if record.line <= header_end:
            continue
        if any(cell.strip() for cell in cells[width:]):
            notify(f"warning: {name}:{record.line}: cells beyond column {width} were not checked")
        if index < len(cells):
            positions = partial(_positions, record.raw, delimiter, index)
            yield from findings_in(words, record, [(cells[index], positions)], texts)


def _find_column(top: list[Record], name: str, column: str) -> tuple[str, int, int, int]:
    """The delimiter, the column's index, the header's last line, and the table's width."""
    tables = {delimiter: _first_rows(top, delimiter, name) for delimiter in _DELIMITERS}
    # The right delimiter gives the most rows of one width, and then the most columns.
    ranked = sorted(tables, key=lambda delimiter: _evenness(tables[delimiter]), reverse=True)
    wanted = fold(column).strip()
    headers = [
        (record.line, delimiter, names)
        for delimiter in ranked
        for record, cells in tables[delimiter]
        if wanted in (names := [fold(cell).strip() for cell in cells])
    ]
    if headers:
        line, delimiter, names = min(headers, key=lambda header: header[0])
        if names.count(wanted) > 1:
            raise LscgError(f"{name} has two columns {column!r}: give --column a number")
        return delimiter if len(names) > 1 else _NO_DELIMITER, names.index(wanted), line, len(names)
    rows = [cells for _, cells in tables[ranked[0]] if cells]
    widest = max(rows, key=len, default=[])
    if column == "1" and (not rows or len(rows[0]) == 1):
        return _NO_DELIMITER, 0, 0, 1
    if column.isdecimal() and 1 <= int(column[:9]) <= len(widest):
        return ranked[0], int(column) - 1, 0, len(widest)
    known = ", ".join(repr(cell[:40]) for cell in widest[:30])
    raise LscgError(f"{name} has no column {column!r}; it has {known}")


def _evenness(rows: list[tuple[Record, list[str]]]) -> tuple[int, int]:
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _first_rows(top: list[Record], delimiter: str, name: str) -> list[tuple[Record, list[str]]]:
    rows = []
    # These lines may end inside a quoted cell.
    with suppress(LscgError):
        for row in _rows(top, delimiter, name):
            rows.append(row)
    return rows


def _rows(lines: Iterable[Record], delimiter: str, name: str) -> Iterator[tuple[Record, list[str]]]:
    taken: list[Record] = []

    def take() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            if line.offset + len(line.raw) - taken[0].offset > MAX_RECORD_LENGTH:
                raise too_long(name, taken[0].line)
            yield line.raw

    for cells in csv.reader(take(), delimiter=delimiter, skipinitialspace=True):
        record = taken[0]._replace(raw="".join(line.raw for line in taken))
        # A stray quote is harmless within a line. Across lines it would hide whole rows.
        if len(taken) > 1:
            try:
                next(
                    csv.reader(
                        [record.raw], delimiter=delimiter, skipinitialspace=True, strict=True
                    )
                )
            except csv.Error:
                raise LscgError(f"{name}:{record.line}: a quote is never closed") from None
        taken.clear()
        yield record, cells


def _positions(raw: str, delimiter: str, index: int) -> list[int]:
    """Retrace the csv module's reading of a row, which does not say where a cell's text was."""
    starts: list[int] = []
    cell, state, end = 0, "start", 0
    for position, char in enumerate(raw):
        if state != "quoted" and char in (delimiter, "\r", "\n"):
            cell, state = cell + 1, "start"
        elif state == "start" and char in ' "':
            state = "quoted" if char == '"' else state
        elif state == "quoted" and char == '"':
            state = "closed"
        else:
            doubled = state == "closed" and char == '"'
            state = "quoted" if doubled or state == "quoted" else "bare"
            if cell == index:
                starts.append(position - doubled)
                end = position + 1
    return [*starts, end]
