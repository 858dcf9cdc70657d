"""The texts inside data: the string values of JSON, and the cells of a table."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import tree_sitter_json
from tree_sitter import Language, Parser, Query, QueryCursor

from lscg.documents.prose import in_ascii
from lscg.documents.unhiding import JSON_ESCAPE, json_offsets
from lscg.errors import LscgError
from lscg.reading.cells import Cell, cells_of
from lscg.reading.delimited import find_separator
from lscg.reading.rows import split_rows
from lscg.reading.tables import Kind

_JSON = Language(tree_sitter_json.language())
_STRINGS = Query(_JSON, "(string) @string (pair key: (string) @key) (ERROR) @bad (MISSING) @bad")
_SAMPLE_LENGTH = 100_000
_MOST_HEADER_ROWS = 4
_FORMULA = ("=", "+", "-", "@")
_MOST_WORDS_OF_A_NAME = 3


class MalformedError(LscgError):
    """The source is not of its format."""


class Field(NamedTuple):
    start: int
    end: int
    text: str
    offsets: Callable[[], Sequence[int]]
    """Where each character of the text starts in the source, and where the last one ends."""
    encode: Callable[[str], str]
    """What to write from `start` to `end` for another text."""


class Fields(NamedTuple):
    fields: list[Field]
    structure: list[object]


def json_fields(source: str) -> Fields:
    """JSON, with comments or without, or any number of values in a row."""
    tree = Parser(_JSON).parse(in_ascii(source).replace("\t", " ").encode())
    found = QueryCursor(_STRINGS).captures(tree.root_node)
    if tree.root_node.has_error:
        line = min((node.start_point[0] for node in found.get("bad", [])), default=0) + 1
        raise MalformedError(f"line {line} is not JSON")
    keys = {node.start_byte for node in found.get("key", [])}
    fields, structure, done = [], list[object](), 0
    for start, end in sorted(node.byte_range for node in found.get("string", [])):
        if start not in keys:
            raw = source[start + 1 : end - 1]
            offsets = partial(json_offsets, raw, start + 1)
            encode = partial(_as_json, ascii_only="\\u" in raw)
            fields.append(Field(start + 1, end - 1, unescaped_json(raw), offsets, encode))
            structure.append(source[done:start])
            done = end
    return Fields(fields, [*structure, source[done:]])


def notebook_fields(source: str) -> Fields:
    raise MalformedError(
        "a notebook's code can't be told from its prose, unless exported as Markdown"
    )


def unescaped_json(raw: str) -> str:
    return re.sub(JSON_ESCAPE, lambda found: json.loads(f'"{found[0]}"'), raw)


def table_fields(source: str, delimiter: str | None = None) -> Fields:
    """Every cell, but for formulas and the short names down to the header."""
    top = re.sub(r"\r\n?", "\n", source[:_SAMPLE_LENGTH])
    # In doubt it divides: a cell that is read in two only gets less context.
    delimiter = delimiter or find_separator(top, Kind(holds_sentences=False), None) or ","
    widths = [len(row.filled()) for row in islice(split_rows(top, delimiter), _MOST_HEADER_ROWS)]
    # Above it, titles fill one cell at most.
    header_rows = next((number for number, width in enumerate(widths, 1) if width > 1), 1)
    fields, structure = [], list[object]()
    for cell in cells_of(source, delimiter):
        if cell.is_unclosed(delimiter):
            line = source.count("\n", 0, cell.start) + 1
            raise MalformedError(f"a quote in line {line} is never closed")
        text, ends_row = cell.text, cell.end_mark != delimiter
        # A spreadsheet would run a cell that came to start like a formula.
        structure.append((ends_row, text.lstrip().startswith(_FORMULA)))
        is_name = header_rows > 0 and len(text.split()) <= _MOST_WORDS_OF_A_NAME
        if not (is_name or text.startswith("=")):
            encode = partial(_as_cell, delimiter=delimiter, old=cell)
            fields.append(Field(cell.start, cell.start + len(cell.raw), text, cell.offsets, encode))
        header_rows -= ends_row
    return Fields(fields, structure)


def _as_json(text: str, *, ascii_only: bool) -> str:
    return json.dumps(text, ensure_ascii=ascii_only)[1:-1]


def _as_cell(text: str, *, delimiter: str, old: Cell) -> str:
    has_new_quote = text.startswith('"') if delimiter == "\t" else '"' in text
    needs_quotes = delimiter in text or (has_new_quote and not old.raw.startswith('"'))
    return '"' + text.replace('"', '""') + '"' if old.quoted or needs_quotes else text
