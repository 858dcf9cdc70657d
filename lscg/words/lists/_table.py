"""Reading entries from rows of cells, whichever format they came from."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from lscg.reading.rows import SPREADSHEET_ERRORS, LostCell, Row
from lscg.words.lists._advice import join_notes, read_advice
from lscg.words.lists._collector import Collector
from lscg.words.lists._columns import choose_columns, find_header, is_figure
from lscg.words.lists._headers import (
    Role,
    is_surely_header,
    is_usual_header,
    names_allowed_words,
    names_only_metadata,
    reads_as_title,
    role_of,
    same_name,
)

AddEntry = Callable[[int, str, str | None, str | None], None]

_SIGN_OFF = re.compile(r"(?:Total|Source|Note):|(?:Generated|Exported|Last updated)\b.* ")
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|count)(?: \w+)?:?", re.IGNORECASE)


@dataclass
class Table:
    rows: list[Row]
    """Without blank rows, and not empty."""
    header: int | None
    name: str = ""

    def names(self) -> list[str]:
        return [] if self.header is None else self.rows[self.header].cells


def find_table(rows: list[Row], column: str | None, name: str = "") -> Table | None:
    rows = [row for row in rows if any(row.cells) and not _is_comment(row)]
    return Table(rows, find_header(rows, column), name) if rows else None


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith(("# ", "## ")) and not any(row.cells[1:])


def read_rows(rows: list[Row], column: str | None, out: Collector) -> None:
    if table := find_table(rows, column):
        read_table(table, column, out)


def read_table(
    table: Table, column: str | None, out: Collector, add: AddEntry | None = None
) -> None:
    add = add or out.add
    if table.header is None:
        header, body = None, _without_titles(table.rows, out)
    else:
        header, body = table.rows[table.header], table.rows[table.header + 1 :]
    if not body:
        return
    if header is None and column is None and len(body) == 1:
        _read_single_row(body[0], out, add)
        return
    if header and len(header.filled()) == 1 and column is None and add == out.add:
        _report_doubts(table.rows[: table.header], header, out)
    body = _without_footer(body)
    columns = choose_columns(header, body, column, out)
    for row in body:
        if header and row.cells == header.cells and len(header.filled()) > 1:
            continue  # Repeated where two exports were joined.
        word = row.cell(columns.word)
        if not _is_usable(word, row, out):
            continue
        if columns.allows(row):
            out.report(row.line, f"skipped {word!r}, which its row does not mark as banned")
            continue
        note = join_notes(*map(row.cell, columns.notes)) if columns.notes else None
        replacement = None
        if columns.replacement is not None:
            advice = row.cell(columns.replacement)
            if isinstance(advice, LostCell) or advice in SPREADSHEET_ERRORS:
                out.report(row.line, f"loaded {word!r} without its unreadable replacement")
            else:
                replacement, note = read_advice(advice, note)
        add(row.line, word, replacement, note)


def _report_doubts(titles: list[Row], header: Row, out: Collector) -> None:
    """In a single column, nothing but its wording tells a title or a header from an entry."""
    set_apart = bool(titles) and header.line - titles[0].line > len(titles)
    for row in () if set_apart else titles:
        if not reads_as_title(text := row.filled()[0]) and role_of(text) is not Role.WORD:
            out.report(row.line, f"read {text[:40]!r} as a title, not as an entry")
    if not is_usual_header(name := header.filled()[0]) and header.cells != ["", "0"]:
        out.report(
            header.line, f"read {name!r} as the header: if it is an entry, put 'word' above it"
        )


def _without_titles(rows: list[Row], out: Collector) -> list[Row]:
    """Drop up to three capitalised lines that a blank row sets apart from a headerless list."""
    gaps = [i for i in range(1, min(len(rows), 50)) if rows[i].line > rows[i - 1].line + 1]
    if not gaps or gaps[0] > 3:
        return rows
    titles, body = rows[: gaps[0]], rows[gaps[0] :]
    text = titles[0].filled()[0]
    if any(len(row.filled()) > 1 or row.filled()[0].islower() for row in titles):
        return rows
    if is_surely_header(text):
        return body
    unlike_the_rest = all(len(row.filled()) > 1 or row.filled()[0].islower() for row in body[:50])
    stands_out = len(gaps) == 1 and unlike_the_rest and text[0].isupper() and " " in text
    if not (stands_out or reads_as_title(text)):
        return rows
    for row in titles:
        out.report(row.line, f"read {row.filled()[0][:40]!r} as a title, not as an entry")
    return body


def _read_single_row(row: Row, out: Collector, add: AddEntry) -> None:
    cells = row.filled()
    if len(cells) == 2 and is_figure(cells[0]) != is_figure(cells[1]):
        cells = [cell for cell in cells if not is_figure(cell)]
    for cell in cells:
        if _is_usable(cell, row, out):
            add(row.line, cell, None, None)


def _is_usable(word: str, row: Row, out: Collector) -> bool:
    if isinstance(word, LostCell):
        out.report(row.line, f"skipped {word.reason}")
    elif word in SPREADSHEET_ERRORS:
        out.report(row.line, f"skipped the spreadsheet error {word}: format the cell as text")
    elif word:
        if "\n" in word:
            out.report(row.line, f"read the lines of {word[:40]!r} as one phrase")
        return True
    elif texts := [cell for cell in row.filled() if not is_figure(cell)]:
        out.report(row.line, f"skipped the row with {texts[0][:40]!r}: its word column is empty")
    return False


def _without_footer(body: list[Row]) -> list[Row]:
    """Drop a last row that sums or signs off the others. "total" with its own count is a word."""
    *others, last = body
    label, *figures = last.filled()
    if others and last.line > others[-1].line + 1 and _SIGN_OFF.match(label):
        return others
    if not (others and figures and _TOTAL.fullmatch(label) and all(map(is_figure, figures))):
        return body
    for index, cell in enumerate(last.cells):
        if is_figure(cell):
            total = sum(_digits(row.cell(index)) for row in others)
            adds_up = _digits(cell) == total and len(others) > 1
            if adds_up or (label[0].isupper() and _digits(cell) in (total, len(others))):
                return others
    stands_out = label.endswith(":") or (label[0].isupper() and others[-1].filled()[0].islower())
    return others if stands_out else body


def _digits(cell: str) -> int:
    return int(re.sub(r"\D", "", cell[:30]) or 0) if is_figure(cell) else 0


def read_tables(
    tables: list[Table], column: str | None, out: Collector, add: AddEntry | None = None
) -> None:
    """Read the sheets or tables that are word lists, and report the others."""
    named = [table for table in tables if column and same_name(table.name, column)]
    if named and not any(_has_column(table, column) for table in tables):
        tables, column = named, None
    chosen = [table for table in tables if not _is_aside(table)] or tables
    if column is None or not column.isdecimal():
        headed = [table for table in chosen if _has_column(table, column)]
        # Sheets that continue a one-column list often have no header of their own.
        continued = column is None and all(len(table.names()) == 1 for table in headed)
        bare = [table for table in chosen if continued and _is_bare_list(table)]
        chosen = headed + bare if headed else chosen
    wanted = set(map(id, chosen))
    for table in tables:
        out.sheet = table.name if len(tables) > 1 and add is None else ""
        if id(table) in wanted:
            read_table(table, column, out, add)
        elif names_allowed_words(table.name):
            out.skip_allowed(table.rows[0].line, "skipped a table of allowed words")
        elif not names_only_metadata(table.name) or _has_column(table, None):
            out.report(table.rows[0].line, "skipped a table that is not a word list")
    out.sheet = ""


def _is_aside(table: Table) -> bool:
    if names_allowed_words(table.name):
        return True
    return names_only_metadata(table.name) and not any(map(is_surely_header, table.names()))


def _has_column(table: Table, column: str | None) -> bool:
    if column is None:
        return any(role_of(name) is Role.WORD for name in table.names())
    return any(same_name(name, column) for name in table.names())


def _is_bare_list(table: Table) -> bool:
    return table.header is None and all(
        len(cells := row.filled()) == 1 and cells[0].count(" ") < 4 for row in table.rows
    )
