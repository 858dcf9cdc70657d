"""The table in CSV or TSV, with whichever separator the spreadsheet chose."""

import re
from collections import Counter
from collections.abc import Iterator

from lscg.reading.cells import SEPARATORS
from lscg.reading.rows import Row, split_rows
from lscg.reading.source import MAX_VALUES, Source
from lscg.reading.tables import SAMPLE_ROWS, Kind, Table, find_header, find_table

SEPARATOR_LINE = re.compile(r'\A"?sep=([^"\n])"?[,;\t ]*(?=\n)', re.IGNORECASE)
_START = re.compile(rf"(?:\s*+.{{1,10000}}+){{,{SAMPLE_ROWS}}}")
# numpy writes the header as a comment. A comment proper has a space after its punctuation.
_NAMES_AS_A_COMMENT = re.compile(r"\A# (?=\w+[\t;,|]\w)")


def read_delimited(text: str, kind: Kind, column: str | None, out: Source) -> tuple[Table, str]:
    """The table, and its separator."""
    separator = find_separator(text, kind, column)
    if separator and text.count(separator) > MAX_VALUES:
        raise out.error(1, f"a list may have at most {MAX_VALUES:,} cells")
    return find_table(_rows(text, separator), kind, column), separator


def first_rows(text: str, kind: Kind, column: str | None) -> Table:
    """The table that the start of the text would be."""
    return _sample(text, find_separator(text, kind, column), kind, column)


def find_separator(text: str, kind: Kind, column: str | None) -> str:
    """Gives "" for a single column, whose texts may hold any separator."""
    if declared := SEPARATOR_LINE.match(text):
        return declared[1]
    scores: dict[str, tuple[int, int, int]] = {}
    for sign in SEPARATORS:
        table = _sample(text, sign, kind, column)
        rows = [Row(table.line, table.names), *table.rows] if table.names else table.rows
        rank = find_header(rows, kind, column)[0] if len(table.names) > 1 else 0
        if rank or _divides(sign, table, kind, column):
            widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
            scores[sign] = rank, *max((count, width) for width, count in widths.items())
    # The surest header wins, and then the most rows of one width.
    return max(scores, key=scores.__getitem__, default="")


def _divides(sign: str, table: Table, kind: Kind, column: str | None) -> bool:
    """Whether a sign that gives no header of several cells is a separator all the same."""
    divided = [row for row in table.rows if len(row.cells) > 1]
    if not divided or (table.names and kind.holds_sentences):
        return False
    # Punctuation has a space after it, or groups digits. It follows no quote or opening "R1".
    unlike_punctuation = re.compile(rf'[{sign}](?! |\d{{3}}\b)|(?:"|\A[^\s{sign}]*\d ?)[{sign}] ')
    sure = sum(sign == "\t" or bool(unlike_punctuation.search(row.raw)) for row in divided)
    if kind.holds_sentences:
        return sure * 2 > len(table.rows) or (column or "1") != "1"
    # One "tl;dr" or "a|b" does not make a table.
    is_common = sign in ",\t" or len(divided) > 0.4 * (len(table.rows) + bool(table.names))
    return bool(sure and is_common) or (len(divided) == len(table.rows) and not table.names)


def _sample(text: str, separator: str, kind: Kind, column: str | None) -> Table:
    start = _START.match(text)
    return find_table(_rows(start[0] if start else "", separator), kind, column)


def _rows(text: str, separator: str) -> Iterator[Row]:
    text = SEPARATOR_LINE.sub("", _NAMES_AS_A_COMMENT.sub("", text))
    return (row for row in split_rows(text, separator) if not row.raw.startswith(("# ", "## ")))
