"""`lscg check --column`."""

from collections.abc import Iterable, Iterator
from itertools import islice, tee

from lscg.cli._console import notify
from lscg.cli._findings import Finding
from lscg.cli._records import Record, Texts, findings_in, lines_of
from lscg.errors import LscgError
from lscg.reading.cells import Cell, cells_of, row_pattern
from lscg.reading.delimited import read_delimited
from lscg.reading.source import Source
from lscg.reading.tables import MAX_TITLE_ROWS, Kind
from lscg.words.wordlist import WordList

# Only the column's name marks a header, so that no row goes unchecked on a guess.
_TEXTS = Kind(holds_sentences=True)


def findings_in_column(
    words: WordList | None,
    chunks: Iterable[str],
    name: str,
    column: str,
    texts: Texts | None = None,
) -> Iterator[Finding | LscgError]:
    chunks, ahead = tee(chunks)
    top = "\n".join(
        line.raw.rstrip("\r\n") for line in islice(lines_of(ahead, name), MAX_TITLE_ROWS)
    )
    del ahead  # It would keep every chunk.
    if not top:
        return
    source = Source(name, "table", "--column")
    table, separator = read_delimited(top, _TEXTS, column.strip(), source)
    if column == "1" and all(len(row.cells) == 1 for row in [*table.titles, *table.rows][:1]):
        separator, index, width = "", 0, 1
    else:
        index, width = table.column(column.strip(), source), len(table.names) or table.width
    for row in lines_of(chunks, name, row_pattern(separator, streamed=True)):
        if table.names and row.line <= table.line:
            continue
        cells = list(_numbered_cells(row, separator, source))
        if any(at >= width and cell.text.strip() for at, cell in cells):
            notify(f"warning: {name}:{row.line}: cells beyond column {width} were not checked")
        values = [(cell.text, cell.offsets) for at, cell in cells if at == index]
        yield from findings_in(words, row, values, texts)


def _numbered_cells(rows: Record, separator: str, source: Source) -> Iterator[tuple[int, Cell]]:
    """The end of a file comes as one record, which has several rows after a stray quote."""
    index = 0
    for cell in cells_of(rows.raw, separator):
        if separator and cell.is_unclosed(separator):
            raise source.error(rows.line, "a quote is never closed")
        if cell.raw:
            yield index, cell
        index = index + 1 if cell.end_mark == separator != "" else 0
