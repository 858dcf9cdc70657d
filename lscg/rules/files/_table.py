"""Finding the header and the rows of a table, in a sheet or in delimited text."""

import csv
import re
from collections.abc import Collection
from dataclasses import dataclass

from lscg.reading.rows import SEPARATOR_LINE, Row, split_rows
from lscg.reading.source import MAX_FILE_BYTES, MAX_VALUES, Source
from lscg.rules.files._names import Role, ends_sentence, is_code, is_prose, plain_name, role_of

_SEPARATORS = "\t;,|"
_MAX_TITLE_ROWS = 20
_SAMPLE_LINES = 200
_SIGN_OFF = re.compile(r"(?:Total|Source):|(?:Generated|Exported|Last updated)\b.*\d")


@dataclass
class Table:
    names: list[str]
    """Empty without a header."""
    rows: list[Row]
    line: int = 1


def find_table(rows: list[Row], column: str | None, out: Source) -> Table:
    """Set the header apart, and report the titles above it and a sign-off below."""
    rows = _content(rows)
    header = _find_header(rows, column)
    start = _count_titles(rows) if header is None else header
    for row in rows[:start]:
        out.report(row.line, f"skipped the title {row.filled()[0][:40]!r}")
    if len(rows) > 1 and rows[-1].line > rows[-2].line + 1 and _SIGN_OFF.match(rows[-1].cells[0]):
        out.report(rows[-1].line, f"skipped the footer {rows.pop().cells[0][:40]!r}")
    if header is None:
        return Table([], rows[start:], rows[start].line if rows else 1)
    line, names = rows[header]
    if not _known_names(rows[header], column):
        out.report(line, f"read the row with {rows[header].filled()[0]!r} as the header")
    # The header comes again where two exports were joined.
    return Table(names, [row for row in rows[header + 1 :] if row.cells != names], line)


def _content(rows: list[Row]) -> list[Row]:
    return [row for row in rows if any(row.cells) and not _is_comment(row)]


def _is_comment(row: Row) -> bool:
    # A cell of several lines that starts with "# " is a rule under its Markdown heading.
    first = row.cells[0]
    return first.startswith(("# ", "## ", "// ")) and "\n" not in first and not any(row.cells[1:])


def _known_names(row: Row, column: str | None) -> int:
    cells = row.filled()
    if column and not column.isdecimal() and plain_name(column) in map(plain_name, cells):
        return len(cells)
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


def _find_header(rows: list[Row], column: str | None) -> int | None:
    width = max((len(row.filled()) for row in rows[:_SAMPLE_LINES]), default=0)
    candidates = []
    for position, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        below = rows[position + 1 : position + _SAMPLE_LINES]
        if known := _known_names(row, column):
            candidates.append((len(row.filled()), known, -position))
        elif _differs_from(below, row):
            candidates.append((len(row.filled()), 0, -position))
        set_apart = bool(below) and below[0].line > row.line + 1
        is_full = len(row.filled()) == width > 1 and (candidates or not set_apart)
        if is_full or (width == 1 and (known or position > 2)):
            break
    return -max(candidates)[2] if candidates else None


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


def _count_titles(rows: list[Row]) -> int:
    """Without a header, only a blank row sets titles apart, and only if it is the only one."""
    gaps = [i for i in range(1, len(rows)) if rows[i].line > rows[i - 1].line + 1]
    if len(gaps) != 1 or gaps[0] > 3:
        return 0
    titles, first = rows[: gaps[0]], rows[gaps[0]]
    if any(len(row.filled()) > 1 or ends_sentence(row.filled()[0]) for row in titles):
        return 0
    return len(titles) if len(first.filled()) > 1 or ends_sentence(first.filled()[0]) else 0


def has_header(lines: list[str], column: str | None) -> bool:
    """Whether text of unknown format starts as a table."""
    for sign in _SEPARATORS:
        rows = _content(_rows(lines[:_SAMPLE_LINES], sign))
        header = _find_header(rows, column)
        if header is not None and _known_names(rows[header], column) > 1:
            roles = set(map(role_of, rows[header].filled()))
            if Role.TEXT in roles and not ends_sentence(rows[header].cells[-1]):
                return True
    return bool(SEPARATOR_LINE.fullmatch(lines[0]))


def delimited_table(
    lines: list[str], column: str | None, out: Source, may_spill: Collection[Role] = ()
) -> Table:
    """A last column whose role is in `may_spill` keeps separators that nobody quoted."""
    # The csv module has one limit on a cell's length for the whole process.
    limit = csv.field_size_limit(MAX_FILE_BYTES)
    try:
        if declared := SEPARATOR_LINE.fullmatch(lines[0]):
            separator, lines = declared[1], ["", *lines[1:]]
        else:
            separator = _find_separator(lines[:_SAMPLE_LINES], column)
        if separator and sum(line.count(separator) for line in lines) > MAX_VALUES:
            raise out.error(1, f"a list may have at most {MAX_VALUES:,} cells")
        table = find_table(_rows(lines, separator), column, out)
    finally:
        csv.field_size_limit(limit)
    width = len(table.names)
    for row in table.rows:
        if width and any(row.cells[width:]):
            line, advice = lines[row.line - 1], f"put quotes around a cell with {separator!r}"
            if role_of(table.names[-1]) not in may_spill or '"' in line:
                raise out.error(row.line, f"the row has more cells than the header: {advice}")
            row.cells[width - 1 :] = [line.split(separator, width - 1)[-1].strip()]
            out.report(row.line, f"read the rest of the line as the rule: {advice}")
    return table


def _rows(lines: list[str], separator: str) -> list[Row]:
    rows = []
    for row in split_rows(lines, separator):
        if not lines[row.line - 1].startswith(("# ", "## ")):
            rows.append(row)
        elif not rows and _known_names(row, None) > 1:  # numpy writes the header as a comment.
            rows.append(Row(row.line, [row.cells[0].removeprefix("# ") or "#", *row.cells[1:]]))
    return rows


def _header_score(rows: list[Row], column: str | None) -> int:
    header = _find_header(rows, column)
    if header is None or len(rows[header].cells) < 2:
        return 0
    return _known_names(rows[header], column)


def _find_separator(sample: list[str], column: str | None) -> str:
    """Choose the separator, or "" for a single column, whose rules may hold any of them."""
    tables = {sign: _content(_rows(sample, sign)) for sign in _SEPARATORS}
    best = max(tables, key=lambda sign: _header_score(tables[sign], column))
    if _header_score(tables[best], column):
        return best
    if any(_known_names(row, column) for row in _content(_rows(sample, ""))[:3]):
        return ""
    for sign, rows in tables.items():
        divided = [row for row in rows if len(row.cells) > 1]
        # Punctuation has a space after it, or groups digits.
        unspaced = re.compile(rf"{re.escape(sign)}(?! |\d{{3}}\b)")
        sure = sum(
            sign == "\t" or is_code(row.cells[0]) or bool(unspaced.search(sample[row.line - 1]))
            for row in divided
        )
        if sure * 2 > len(rows):
            return sign
    return ""
