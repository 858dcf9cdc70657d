"""The grammar of CSV and TSV.

The csv module does not say where a cell was, and lets a stray quote swallow the rows after it.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

SEPARATORS = "\t;,|"
_QUOTED = r'"(?:[^"]++|"")*+'


class Cell(NamedTuple):
    start: int
    raw: str
    """With its quotes."""
    quoted: bool
    end_mark: str
    """The separator, or what ends the row."""

    @property
    def text(self) -> str:
        return self.raw[1:-1].replace('""', '"') if self.quoted else self.raw

    def is_unclosed(self, separator: str) -> bool:
        """Many TSV files quote nothing, so there a quote is only a character."""
        opens = not self.quoted and separator != "\t" and self.raw.startswith('"')
        return opens and self.raw.count('"') % 2 == 1

    def offsets(self) -> list[int]:
        """Where each character of the text starts in the source, and where the last one ends."""
        start, end = self.start + self.quoted, self.start + len(self.raw) - self.quoted
        if not self.quoted:
            return list(range(start, end + 1))
        return [*(start + at.start() for at in re.finditer('(?s)""|.', self.raw[1:-1])), end]


def cells_of(source: str, separator: str) -> Iterator[Cell]:
    """An empty separator gives a single column."""
    for found in _cell_pattern(separator).finditer(source):
        group = 1 if found[1] else 2
        yield Cell(found.start(group), found[group], group == 1, found[3])


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    quoted, bare, border = _parts(separator)
    return re.compile(rf" *+(?:({quoted}) *+(?={border})|({bare}))(\r\n|{border})")


@cache
def row_pattern(separator: str, *, streamed: bool = False) -> re.Pattern[str]:
    """Matches a row and its line end. If `streamed`, only one that no later text can change."""
    quoted, bare, border = _parts(separator)
    cut_off = rf"{_QUOTED}\Z|" if streamed else ""
    cell = rf" *+(?>{quoted} *+(?={border})|{cut_off}{bare})"
    more = rf"(?:{re.escape(separator)}{cell})*+" if separator else ""
    return re.compile(cell + more + (r"(?:\r?\n|\r(?=[^\n]))" if streamed else r"(?:\r\n?|\n|\Z)"))


def _parts(separator: str) -> tuple[str, str, str]:
    ends = rf"{re.escape(separator)}\r\n"
    # A cell may open on a quotation, with a separator inside it: "Hi," I said
    quotation = "" if separator == "\t" else r'(?:"[^"\r\n]*+")?+'
    return f'{_QUOTED}"', rf"{quotation}[^{ends}]*+", rf"[{ends}]|\Z"
