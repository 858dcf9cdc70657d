"""Telling a word list's header and titles from its entries."""

import re

from lscg.reading.rows import Row, is_figure
from lscg.reading.tables import Kind
from lscg.words.lists._headers import (
    Role,
    heads_details,
    is_doubtful_header,
    is_surely_header,
    is_usual_header,
    reads_as_title,
    role_of,
)

_ROUGH_FIGURE = re.compile(r"#[A-Z/0]+[!?]?|(?i:about|approx\.?|ca?\.?|[~<>]) ?\d[\d.,]*")
_NO_FIGURE = frozenset({"", "-", "?", "na", "n/a", "nan", "null", "none", "inf", "infinity"})


def holds_figures(rows: list[Row], index: int) -> bool:
    return all(_stands_for_figure(row.cell(index)) for row in rows) and any(
        is_figure(row.cell(index)) for row in rows
    )


def _stands_for_figure(cell: str) -> bool:
    """Whether the cell fits a column of numbers, as "n/a", "#REF!" and "about 10" do."""
    return cell.lower() in _NO_FIGURE or is_figure(cell) or bool(_ROUGH_FIGURE.fullmatch(cell))


def _rank_header(above: list[Row], row: Row, below: list[Row]) -> int:
    """A title such as "Banned words" ranks under the header below it."""
    names = row.filled()
    roles = [role_of(name) for name in names]
    known = len(roles) - roles.count(Role.UNKNOWN)
    if not below and known < len(names):
        return 0  # A list on one line, even if "word" is among its entries.
    if len(names) == 1:
        if is_usual_header(names[0]) and all(map(_may_be_title, above, [*above[1:], row])):
            return 2 if " " not in names[0] else 1
        capitals = sum(other.filled()[0][0].isupper() for other in below)
        stands_out = names[0][0].isupper() and capitals * 2 < len(below)
        named = roles[0] in (Role.WORD, Role.MAYBE_WORD)
        # pandas calls an unnamed column 0.
        likely = (named and stands_out) or is_doubtful_header(names[0]) or row.cells == ["", "0"]
        return int(likely and not above)
    if any(map(is_figure, names)) and known < 2:
        return 0
    if any(map(is_surely_header, names)) or (known >= 2 and Role.WORD in roles):
        return 4
    if known >= 2 and (Role.MAYBE_WORD in roles or known == len(names)) and len(set(roles)) > 1:
        return 3
    if any(map(heads_details, names)) and not any(set(names) & set(r.cells) for r in below[:20]):
        return 3
    heads_figures = any(
        not _stands_for_figure(name) and holds_figures(below, index)
        for index, name in enumerate(row.cells)
    )
    return 3 if heads_figures else 0


def _may_be_title(row: Row, following: Row) -> bool:
    text = row.filled()[0]
    if text.islower():
        return reads_as_title(text.capitalize())
    return following.line > row.line + 1 or " " in text or role_of(text) is Role.WORD


def _are_titles(titles: list[str], body: list[Row]) -> bool:
    if any(map(str.islower, titles)):
        return False
    text, has_gaps = titles[0], body[-1].line - body[0].line >= len(body)
    unlike_the_rest = all(len(row.filled()) > 1 or row.filled()[0].islower() for row in body)
    stands_out = unlike_the_rest and not has_gaps and text[0].isupper() and " " in text
    return stands_out or is_surely_header(text) or reads_as_title(text)


WORDS = Kind(False, _rank_header, _are_titles)
