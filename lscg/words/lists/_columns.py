"""Choosing the columns that hold words, replacements and notes."""

from dataclasses import dataclass

from lscg.reading.rows import Row
from lscg.reading.tables import Table, plain_name
from lscg.words.lists._collector import Collector
from lscg.words.lists._headers import Role, role_of, switch_of
from lscg.words.lists._layout import holds_figures

_TRUTH = dict.fromkeys(("1", "true", "yes", "y", "x"), True)
_TRUTH |= dict.fromkeys(("0", "false", "no", "n"), False)
_FLAGS = _TRUTH.keys() - {"0", "1"}
_CASE_FLAGS = ("case sensitive", "casesensitive", "match case", "matchcase")


@dataclass(frozen=True)
class Columns:
    word: int
    replacement: int | None
    notes: list[int]
    switches: dict[int, bool]
    """Each column of flags such as "banned" or "allowed", with the value that bans its row."""
    case_flags: list[int]

    def is_case_sensitive(self, row: Row) -> bool:
        return any(_TRUTH.get(row.cell(at).lower()) for at in self.case_flags)

    def allows(self, row: Row) -> bool:
        return any(
            _TRUTH.get(row.cell(at).lower(), bans) != bans for at, bans in self.switches.items()
        )


def choose_columns(table: Table, column: str | None, out: Collector) -> Columns:
    word = _word_column(table, out) if column is None else table.column(column, out)
    others = [(index, role_of(name)) for index, name in enumerate(table.names) if index != word]
    replacements = (
        index
        for index, role in others
        if role is Role.REPLACEMENT and not _holds_only_flags(table, index)
    )
    notes = [index for index, role in others if role is Role.NOTE]
    switches = {
        index: bans
        for index, _ in others
        if not out.allow_list
        and (bans := switch_of(table.names[index])) is not None
        and all(row.cell(index).lower() in (*_TRUTH, "") for row in table.rows)
    }
    case_flags = [at for at, _ in others if plain_name(table.names[at]) in _CASE_FLAGS]
    return Columns(word, next(replacements, None), notes, switches, case_flags)


def _word_column(table: Table, out: Collector) -> int:
    used = sorted({index for row in table.rows for index, cell in enumerate(row.cells) if cell})

    def having(role: Role, among: list[int]) -> list[int]:
        return [index for index in among if role_of(table.name_of(index)) is role]

    not_figures = [index for index in used if not holds_figures(table.rows, index)]
    textual = [index for index in not_figures if not _holds_only_flags(table, index)]
    candidates = (
        having(Role.WORD, textual)
        or having(Role.WORD, list(range(len(table.names))))
        or having(Role.MAYBE_WORD, textual)
        or having(Role.UNKNOWN, textual)
        or textual
        or not_figures
        or used
    )
    if len(candidates) == 1:
        return candidates[0]
    raise out.error(
        table.line,
        f"the word column is ambiguous: it could be {table.listed(candidates)}. "
        f"Choose one by name or number with {out.column_option}",
    )


def _holds_only_flags(table: Table, index: int) -> bool:
    cells = (cell for row in table.rows if (cell := row.cell(index)))
    return len(table.rows) > 1 and all(cell.lower() in _FLAGS for cell in cells)
