"""Telling a table's header and titles from its rules."""

from collections.abc import Collection

from lscg.reading.content import Content
from lscg.reading.delimited import SEPARATOR_LINE, first_rows, read_delimited
from lscg.reading.nodes import Sequence, text_of
from lscg.reading.rows import Row
from lscg.reading.source import Source
from lscg.reading.tables import Kind, Table, find_table, has_name
from lscg.rules.files._names import Role, ends_sentence, is_code, is_prose, role_of


def _rank_header(above: list[Row], row: Row, below: list[Row]) -> int:
    known = _known_names(row.filled())
    return len(row.filled()) + known if known or _differs_from(below, row) else 0


def _are_titles(titles: list[str], body: list[Row]) -> bool:
    first, has_gaps = body[0].filled(), body[-1].line - body[0].line >= len(body)
    is_rule = len(first) > 1 or ends_sentence(first[0])
    return is_rule and not has_gaps and not any(map(ends_sentence, titles))


_RULES = Kind(True, _rank_header, _are_titles)


def sheet_tables(content: Content, column: str | None, out: Source) -> list[Table]:
    """A workbook's only sheet has no name."""
    tables = []
    for name, rows in content.sheets:
        out.sheet = name if len(content.sheets) > 1 else ""
        tables.append(_reported(find_table(rows, _RULES, column, out.sheet), column, out))
    return tables


def table_of_lists(lists: list[Sequence], column: str | None, out: Source) -> Table:
    rows = (Row(row.line, list(map(text_of, row.items))) for row in lists)
    return _reported(find_table(rows, _RULES, column), column, out)


def delimited_table(
    text: str, column: str | None, out: Source, may_spill: Collection[Role] = ()
) -> Table:
    """A last column whose role is in `may_spill` keeps separators that nobody quoted."""
    table, separator = read_delimited(text, _RULES, column, out)
    _reported(table, column, out)
    last, advice = len(table.names) - 1, f"put quotes around a cell with {separator!r}"
    for row in table.spilled():
        if role_of(table.names[last]) not in may_spill or '"' in row.raw:
            raise out.error(row.line, f"the row has more cells than the header: {advice}")
        row.cells[last:] = [row.raw.split(separator, last)[-1].strip()]
        out.report(row.line, f"read the rest of the line as the rule: {advice}")
    return table


def has_header(text: str, column: str | None) -> bool:
    """Whether text of unknown format starts as a table."""
    names = list(filter(None, first_rows(text, _RULES, column).names))
    is_known = _known_names(names) > 1 and Role.TEXT in map(role_of, names)
    return (is_known and not ends_sentence(names[-1])) or bool(SEPARATOR_LINE.match(text))


def _reported(table: Table, column: str | None, out: Source) -> Table:
    for row in table.titles:
        out.report(row.line, f"skipped the title {row.filled()[0][:40]!r}")
    if table.footer:
        out.report(table.footer.line, f"skipped the footer {table.footer.filled()[0][:40]!r}")
    names = list(filter(None, table.names))
    if names and not (_known_names(names) or has_name(names, column or "")):
        out.report(table.line, f"read the row with {names[0]!r} as the header")
    return table


def _known_names(cells: list[str]) -> int:
    if any(len(cell) > 60 or _is_sentence(cell) for cell in cells):
        return 0
    if len(cells) == 1:
        return int(role_of(cells[0]) is Role.TEXT)
    known = sum(role_of(cell) not in (Role.UNKNOWN, Role.DETAIL) for cell in cells)
    # "Policy" may be the first rule's category.
    looks_like_data = any(cell.isdecimal() or cell.count(" ") > 1 for cell in cells)
    return 0 if known < 2 and looks_like_data else known


def _is_sentence(cell: str) -> bool:
    """A header may have "No." and "Still valid?"."""
    is_abbreviation = " " not in cell and role_of(cell) is Role.ID
    return ends_sentence(cell) and not (is_abbreviation or cell.endswith("?"))


def _differs_from(below: list[Row], row: Row) -> bool:
    """Recognise a header in another language: labels above sentences, or above codes."""
    if row.cells in (["0"], ["", "0"]):  # pandas calls an unnamed column 0.
        return True
    if not below or len(row.filled()) < 2 or any(map(is_code, row.cells)):
        return False
    has_prose = any(map(is_prose, row.cells))
    return not any(map(ends_sentence, row.cells)) and any(
        all(is_code(other.cell(index)) for other in below)
        or (not has_prose and all(is_prose(other.cell(index)) for other in below))
        for index, name in enumerate(row.cells)
        if name
    )
