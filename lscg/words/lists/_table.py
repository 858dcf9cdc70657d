"""Reading entries from tables, whichever format they came from."""

from collections.abc import Callable

from lscg.reading.rows import Row, is_figure, loss_in
from lscg.reading.tables import Table, has_name, same_name
from lscg.words.lists._advice import join_notes, read_advice
from lscg.words.lists._collector import Collector
from lscg.words.lists._columns import choose_columns
from lscg.words.lists._headers import (
    Role,
    is_surely_header,
    is_usual_header,
    names_allowed_words,
    names_only_metadata,
    reads_as_title,
    role_of,
)

AddEntry = Callable[[int, str, str | None, str | None, bool], None]


def read_table(
    table: Table, column: str | None, out: Collector, add: AddEntry | None = None
) -> None:
    if not table.rows:
        return
    _report_doubts(table, is_guess=column is None and add is None, out=out)
    add = add or out.add
    if not table.names and column is None and len(table.rows) == 1:
        _read_single_row(table.rows[0], out, add)
        return
    columns = choose_columns(table, column, out)
    for row in table.rows:
        word = row.cell(columns.word)
        if not _is_usable(word, row, out):
            continue
        if columns.allows(row):
            out.report(row.line, f"skipped {word!r}, which its row does not mark as banned")
            continue
        note = join_notes(*map(row.cell, columns.notes)) if columns.notes else None
        replacement = None
        if columns.replacement is not None:
            if loss_in(advice := row.cell(columns.replacement)):
                out.report(row.line, f"loaded {word!r} without its unreadable replacement")
            else:
                replacement, note = read_advice(advice, note)
        add(row.line, word, replacement, note, columns.is_case_sensitive(row))


def _report_doubts(table: Table, is_guess: bool, out: Collector) -> None:
    """In a single column, nothing but its wording tells a title or a header from an entry."""
    names, titles = list(filter(None, table.names)), [row.filled()[0] for row in table.titles]
    is_lone = is_guess and len(names) == 1
    if is_lone and titles and table.line - table.titles[0].line <= len(titles):
        doubts = [not reads_as_title(text) and role_of(text) is not Role.WORD for text in titles]
    else:
        doubts = [not names and not is_surely_header(titles[0]) for _ in titles]
    for row, text, is_doubtful in zip(table.titles, titles, doubts, strict=True):
        if is_doubtful:
            out.report(row.line, f"read {text[:40]!r} as a title, not as an entry")
    if is_lone and not is_usual_header(names[0]) and table.names != ["", "0"]:
        out.report(
            table.line, f"read {names[0]!r} as the header: if it is an entry, put 'word' above it"
        )
    for row in filter(lambda row: row.raw, table.spilled()):
        out.report(
            row.line,
            f"ignored {next(filter(None, row.cells[len(table.names) :]))[:40]!r}, which lies "
            "beyond the header's last column: put quotes around a cell that holds the separator",
        )


def _read_single_row(row: Row, out: Collector, add: AddEntry) -> None:
    cells = row.filled()
    if len(cells) == 2 and is_figure(cells[0]) != is_figure(cells[1]):
        cells = [cell for cell in cells if not is_figure(cell)]
    for cell in cells:
        if _is_usable(cell, row, out):
            add(row.line, cell, None, None, False)


def _is_usable(word: str, row: Row, out: Collector) -> bool:
    if loss := loss_in(word):
        out.report(row.line, f"skipped {loss}")
    elif word:
        if "\n" in word:
            out.report(row.line, f"read the lines of {word[:40]!r} as one phrase")
        return True
    elif texts := [cell for cell in row.filled() if not is_figure(cell)]:
        out.report(row.line, f"skipped the row with {texts[0][:40]!r}: its word column is empty")
    return False


def read_tables(
    tables: list[Table], column: str | None, out: Collector, add: AddEntry | None = None
) -> None:
    """Read the sheets or tables that are word lists, and report the others."""
    tables = [table for table in tables if table.names or table.rows]
    named = [table for table in tables if column and same_name(table.name, column)]
    if named and not any(_has_column(table, column) for table in tables):
        tables, column = named, None
    chosen = [table for table in tables if not _is_aside(table)] or tables
    if column is None or not column.isdecimal():
        headed = [table for table in chosen if _has_column(table, column)]
        # Sheets that continue a one-column list often have no header of their own.
        continued = column is None and all(len(table.names) == 1 for table in headed)
        bare = [table for table in chosen if continued and _is_bare_list(table)]
        chosen = headed + bare if headed else chosen
    wanted = set(map(id, chosen))
    for table in tables:
        out.sheet = table.name if len(tables) > 1 and add is None else ""
        if id(table) in wanted:
            read_table(table, column, out, add)
        elif names_allowed_words(table.name):
            out.skip_allowed(table.line, "skipped a table of allowed words")
        elif not names_only_metadata(table.name) or _has_column(table, None):
            out.report(table.line, "skipped a table that is not a word list")
    out.sheet = ""


def _is_aside(table: Table) -> bool:
    if names_allowed_words(table.name):
        return True
    return names_only_metadata(table.name) and not any(map(is_surely_header, table.names))


def _has_column(table: Table, column: str | None) -> bool:
    return (
        Role.WORD in map(role_of, table.names) if column is None else has_name(table.names, column)
    )


def _is_bare_list(table: Table) -> bool:
    return not table.names and all(
        len(cells := row.filled()) == 1 and cells[0].count(" ") < 4 for row in table.rows
    )
