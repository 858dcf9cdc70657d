"""Finding a table's header, and the columns that hold words, replacements and notes."""

import re
from dataclasses import dataclass

from lscg.reading.rows import Row
from lscg.words.lists._collector import Collector
from lscg.words.lists._headers import (
    Role,
    heads_details,
    is_doubtful_header,
    is_surely_header,
    is_usual_header,
    reads_as_title,
    role_of,
    same_name,
    switch_of,
)

_MAX_TITLE_ROWS = 20
# In a single column, titles look like entries.
_MAX_TITLES = 3
_SAMPLE_ROWS = 500
_FIGURE = re.compile(r"[-+(]?[$€£]?\d[\d\s.,:/'TZeE+-]*[%)€]?")
_ROUGH_FIGURE = re.compile(r"#[A-Z/0]+[!?]?|(?i:about|approx\.?|ca?\.?|[~<>]) ?\d[\d.,]*")
_NO_FIGURE = frozenset({"", "-", "?", "na", "n/a", "nan", "null", "none", "inf", "infinity"})
_TRUTH = dict.fromkeys(("1", "true", "yes", "y", "x"), True)
_TRUTH |= dict.fromkeys(("0", "false", "no", "n"), False)
_FLAGS = frozenset({"true", "false", "yes", "no", "y", "n", "x"})


@dataclass(frozen=True)
class Columns:
    word: int
    replacement: int | None
    notes: list[int]
    switches: dict[int, bool]
    """Each column of flags such as "banned" or "allowed", with the value that bans its row."""

    def allows(self, row: Row) -> bool:
        return any(
            _TRUTH.get(row.cell(at).lower(), bans) != bans for at, bans in self.switches.items()
        )


def is_figure(cell: str) -> bool:
    """Whether the cell is a number, a date or a time."""
    return bool(_FIGURE.fullmatch(cell))


def find_header(rows: list[Row], column: str | None) -> int | None:
    """Give the position of the header among rows that are not blank. Titles come before it."""
    width = max(len(row.filled()) for row in rows[:_SAMPLE_ROWS])
    candidates = []
    for position, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        below = rows[position + 1 : position + _SAMPLE_ROWS]
        if strength := _header_strength(row, below, column, is_first=position == 0):
            candidates.append((strength, -position))
        set_apart = bool(below) and below[0].line > row.line + 1
        if not _may_be_title(row, width, set_apart) or (width == 1 and position >= _MAX_TITLES):
            break
    return -max(candidates)[1] if candidates else None


def _header_strength(row: Row, below: list[Row], column: str | None, is_first: bool) -> int:
    """Rank a row, so that a title such as "Banned words" loses to the header under it."""
    names = row.filled()
    if column and not column.isdecimal() and any(same_name(name, column) for name in names):
        return 5 if len(names) > 1 else 2
    if not below and any(role_of(name) is Role.UNKNOWN for name in names):
        return 0  # A list on one line, even if "word" is among its entries.
    roles = [role_of(name) for name in names]
    known = len(roles) - roles.count(Role.UNKNOWN)
    if len(names) == 1:
        if is_usual_header(names[0]):
            return 2 if " " not in names[0] else 1
        capitals = sum(other.filled()[0][0].isupper() for other in below)
        stands_out = names[0][0].isupper() and capitals * 2 < len(below)
        named = roles[0] in (Role.WORD, Role.MAYBE_WORD)
        # pandas calls an unnamed column 0.
        likely = (named and stands_out) or is_doubtful_header(names[0]) or row.cells == ["", "0"]
        return int(is_first and likely)
    if any(map(is_figure, names)) and known < 2:
        return 0
    if any(map(is_surely_header, names)) or (known >= 2 and Role.WORD in roles):
        return 4
    if known >= 2 and (Role.MAYBE_WORD in roles or known == len(names)) and len(set(roles)) > 1:
        return 3
    if any(map(heads_details, names)) and not any(set(names) & set(r.cells) for r in below[:20]):
        return 3
    heads_figures = any(
        not _stands_for_figure(name) and _all_figures(below, index)
        for index, name in enumerate(row.cells)
    )
    return 3 if heads_figures else 0


def _all_figures(rows: list[Row], index: int) -> bool:
    return all(_stands_for_figure(row.cell(index)) for row in rows) and any(
        is_figure(row.cell(index)) for row in rows
    )


def _stands_for_figure(cell: str) -> bool:
    """Whether the cell fits a column of numbers, as "n/a", "#REF!" and "about 10" do."""
    return cell.lower() in _NO_FIGURE or is_figure(cell) or bool(_ROUGH_FIGURE.fullmatch(cell))


def _may_be_title(row: Row, width: int, set_apart: bool) -> bool:
    cells = row.filled()
    if len(cells) > 1:
        return set_apart or len(cells) < width or cells[0].endswith(":") or is_figure(cells[1])
    if width > 1:
        return True
    text = cells[0]
    if text.islower():
        return reads_as_title(text.capitalize())
    return set_apart or " " in text or role_of(text) is Role.WORD


def choose_columns(
    header: Row | None, body: list[Row], column: str | None, out: Collector
) -> Columns:
    names = header.cells if header else []
    roles = [role_of(name) for name in names]
    line = (header or body[0]).line
    if column is None:
        word = _guess_word_column(names, roles, body, line, out)
    else:
        word = _named_column(names, body, column, line, out)
    others = [(index, role) for index, role in enumerate(roles) if index != word]
    replacements = [
        index
        for index, role in others
        if role is Role.REPLACEMENT and not _holds_only_flags(body, index)
    ]
    notes = [index for index, role in others if role is Role.NOTE]
    switches = {
        index: bans
        for index, _ in others
        if not out.allow_list
        and (bans := switch_of(names[index])) is not None
        and all(row.cell(index).lower() in (*_TRUTH, "") for row in body)
    }
    return Columns(word, replacements[0] if replacements else None, notes, switches)


def _named_column(names: list[str], body: list[Row], column: str, line: int, out: Collector) -> int:
    width = max(len(names), *(len(row.cells) for row in body))
    if column.isdecimal() and len(column) < 10 and 1 <= int(column) <= width:
        return int(column) - 1
    matching = [index for index, name in enumerate(names) if same_name(name, column)]
    if len(matching) == 1:
        return matching[0]
    problem = "several columns are named" if matching else "there is no column"
    choices = _describe(matching or list(range(width)), names, body)
    raise out.error(line, f"{problem} {column!r}: give {out.column_option} one of {choices}")


def _guess_word_column(
    names: list[str], roles: list[Role], body: list[Row], line: int, out: Collector
) -> int:
    used = sorted({index for row in body for index, cell in enumerate(row.cells) if cell})

    def having(role: Role, among: list[int]) -> list[int]:
        return [i for i in among if (roles[i] if i < len(roles) else Role.UNKNOWN) is role]

    not_figures = [index for index in used if not _all_figures(body, index)]
    textual = [index for index in not_figures if not _holds_only_flags(body, index)]
    candidates = (
        having(Role.WORD, textual)
        or having(Role.WORD, list(range(len(names))))
        or having(Role.MAYBE_WORD, textual)
        or having(Role.UNKNOWN, textual)
        or textual
        or not_figures
        or used
    )
    if len(candidates) == 1:
        return candidates[0]
    raise out.error(
        line,
        f"the word column is ambiguous: it could be {_describe(candidates, names, body)}. "
        f"Choose one by name or number with {out.column_option}",
    )


def _holds_only_flags(body: list[Row], index: int) -> bool:
    cells = (cell for row in body if (cell := row.cell(index)))
    return len(body) > 1 and all(cell.lower() in _FLAGS for cell in cells)


def _describe(indexes: list[int], names: list[str], body: list[Row]) -> str:
    def label(index: int) -> str:
        name = names[index] if index < len(names) else ""
        sample = name or next((cell for row in body if (cell := row.cell(index))), "")
        return f"{index + 1} ({sample[:40]!r})"

    return ", ".join(map(label, indexes[:12])) + (", ..." if len(indexes) > 12 else "")
