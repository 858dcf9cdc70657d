"""The table in some rows: its header, its body, and the titles and totals around them."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from lscg.reading.rows import Row, is_figure
from lscg.reading.source import Source

SAMPLE_ROWS = 200
MAX_TITLE_ROWS = 20
# In a single column, titles look like the rows below them.
_MAX_LONE_TITLES = 3
_NAMED = 1000
_SIGN_OFF = re.compile(r"(?:Total|Source):|(?:Generated|Exported|Last updated)\b.*\d")
_TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|count)(?: \w+)?:?", re.IGNORECASE)


class Kind(NamedTuple):
    """What tells the tables of one kind of file, such as word lists, from their data."""

    holds_sentences: bool
    rank_header: Callable[[list[Row], Row, list[Row]], int] = lambda *_: 0
    """How surely a row is the header, between the rows above and below it. 0 if it is not."""
    are_titles: Callable[[list[str], list[Row]], bool] = lambda *_: False
    """Whether these texts, which a blank row sets apart, are titles of the rows below."""


@dataclass
class Table:
    names: list[str]
    """Empty without a header."""
    rows: list[Row]
    line: int = 1
    name: str = ""
    """Of its sheet or section."""
    titles: Sequence[Row] = ()
    footer: Row | None = None

    @property
    def width(self) -> int:
        return max([len(self.names), *(len(row.cells) for row in self.rows)])

    def name_of(self, index: int) -> str:
        return self.names[index] if index < len(self.names) else ""

    def sample(self, index: int) -> list[str]:
        return [cell for row in self.rows[:SAMPLE_ROWS] if (cell := row.cell(index))]

    def spilled(self) -> list[Row]:
        """The rows with text beyond the header's last column."""
        width = len(self.names)
        return [row for row in self.rows if width and any(row.cells[width:])]

    def find_column(self, column: str, out: Source) -> int | None:
        """The column of that number, counted from 1, or else of that name."""
        if _is_number(column, self.width):
            return int(column) - 1
        found = [i for i, name in enumerate(self.names) if same_name(name, column)]
        found = [i for i in found if self.names[i].casefold() == column.casefold()] or found
        if len(found) > 1:
            problem = f"the columns {self.listed(found)} have one name"
            raise out.error(self.line, f"{problem}: give {out.column_option} a number")
        return found[0] if found else None

    def column(self, column: str, out: Source) -> int:
        if (index := self.find_column(column, out)) is None:
            advice = f"give {out.column_option} one of {self.listed()}"
            raise out.error(self.line, f"there is no column {column!r}: {advice}")
        return index

    def listed(self, indices: Sequence[int] = ()) -> str:
        """These columns or all, for a message: "1 ('word'), 2 ('note')"."""
        indices = indices or range(self.width)
        labels = ((i + 1, self.name_of(i) or "".join(self.sample(i)[:1])) for i in indices[:20])
        more = ", ..." if len(indices) > 20 else ""
        return ", ".join(f"{number} ({label[:40]!r})" for number, label in labels) + more


def find_table(rows: Iterable[Row], kind: Kind, column: str | None, name: str = "") -> Table:
    """`column` is the user's, whose name marks the header."""
    rows = [row for row in rows if any(row.cells) and not _is_comment(row)]
    footer = rows.pop() if len(rows) > 1 and _ends_in_footer(rows) else None
    rank, position = find_header(rows, kind, column)
    if not rank:
        start = _count_titles(rows, kind)
        return Table([], rows[start:], rows[start].line if rows else 1, name, rows[:start], footer)
    header, body = rows[position], rows[position + 1 :]
    if kind.holds_sentences or len(header.filled()) > 1:
        # The header comes again where two exports were joined.
        body = [row for row in body if row.cells != header.cells]
    return Table(header.cells, body, header.line, name, rows[:position], footer)


def find_header(rows: list[Row], kind: Kind, column: str | None) -> tuple[int, int]:
    """The rank of the likeliest header, which is 0 without one, and its position."""
    width = max((len(row.filled()) for row in rows[:SAMPLE_ROWS]), default=0)
    best, titles_go_on = (0, 0), True
    for position, row in enumerate(rows[:MAX_TITLE_ROWS]):
        cells, below = row.filled(), rows[position + 1 : position + SAMPLE_ROWS]
        if column and not _is_number(column, len(row.cells)) and has_name(cells, column):
            # Below the title "Text", "id,text" is the header, but "hello, text" is data.
            best = max(best, (_NAMED + (len(cells) > 1 and ", " not in row.raw), -position))
        elif titles_go_on:
            best = max(best, (kind.rank_header(rows[:position], row, below), -position))
        set_apart = bool(below) and below[0].line > row.line + 1
        is_label = len(cells) > 1 and (cells[0].endswith(":") or is_figure(cells[1]))
        if width == 1:
            titles_go_on = position < _MAX_LONE_TITLES
        elif len(cells) == width and not (set_apart or is_label):
            titles_go_on = False
        if best[0] and not titles_go_on:
            break
    return best[0], -best[1]


def names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """Give "rule id" for "Rule_ID", "ruleId" and "Rule ID (required)"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*?\)", " ", name[:200])
    return " ".join(re.findall(r"[^\W_]+|#", spaced.casefold()))


def same_name(name: str, column: str) -> bool:
    return bool(name) and (plain_name(name) or name) == (plain_name(column) or column)


def has_name(names: list[str], column: str) -> bool:
    return any(same_name(name, column) for name in names)


def _is_number(column: str, width: int) -> bool:
    return column.isdecimal() and len(column) < 10 and 1 <= int(column) <= width


def _is_comment(row: Row) -> bool:
    # A cell of several lines that starts with "# " is a text under its Markdown heading.
    first = row.cells[0]
    return first.startswith(("# ", "## ", "// ")) and "\n" not in first and not any(row.cells[1:])


def _count_titles(rows: list[Row], kind: Kind) -> int:
    """Without a header, only a blank row sets titles apart."""
    for end, row in enumerate(rows[: min(_MAX_LONE_TITLES, len(rows) - 1)], 1):
        if len(row.filled()) > 1:
            break
        if rows[end].line > row.line + 1:
            titles = [title.filled()[0] for title in rows[:end]]
            return end if kind.are_titles(titles, rows[end : end + SAMPLE_ROWS]) else 0
    return 0


def _ends_in_footer(rows: list[Row]) -> bool:
    """Whether the last row sums or signs off the others. "total" with its own count is a word."""
    *others, last = rows
    label, *figures = last.filled()
    if last.line > others[-1].line + 1 and _SIGN_OFF.match(label):
        return True
    if not (figures and _TOTAL.fullmatch(label) and all(map(is_figure, figures))):
        return False
    for index, cell in enumerate(last.cells):
        parts = [_digits(row.cell(index)) for row in others if is_figure(row.cell(index))]
        if is_figure(cell) and len(parts) > 1 and _digits(cell) == sum(parts):
            return True
        if is_figure(cell) and label[0].isupper() and _digits(cell) in (sum(parts), len(parts)):
            return True
    return label.endswith(":") or (label[0].isupper() and others[-1].filled()[0].islower())


def _digits(figure: str) -> int:
    return int(re.sub(r"\D", "", figure[:30]) or 0)
