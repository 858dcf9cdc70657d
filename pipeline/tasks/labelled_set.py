"""A researcher's own cases: a table or JSON records of `text`, `constraints` and `label`."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import median

import pandas as pd

from lscg.reading.content import read_content
from lscg.reading.nodes import Mapping, Scalar, Sequence, texts_of
from lscg.reading.rows import loss_in
from lscg.reading.source import Source
from lscg.reading.tables import Table, plain_name
from lscg.rules.files._table import delimited_table, sheet_tables

_COLUMNS = ("text", "constraints", "label")
_LABELS = dict.fromkeys(("1", "true", "yes", "invalid", "violated", "violates"), True)
_LABELS |= dict.fromkeys(("0", "false", "no", "valid", "followed", "follows"), False)
# Rules hold commas and semicolons of their own.
_SEPARATORS = {"words": re.compile(r"[\n|;,]"), "rules": re.compile(r"[\n|]")}
_MOST_WORDS_IN_A_PHRASE = 4

_Record = tuple[int, list[tuple[str, str | list[str]]]]
"""A line's number, and its fields by name."""


def read_labelled_set(path: Path, kind: str) -> pd.DataFrame:
    """The columns `id`, `sentence`, `words` and `invalid`. `kind` is words or rules."""
    source = Source(str(path), "labelled set")
    cases = [_case(line, fields, kind, source) for line, fields in _records(path, source)]
    source.finish(len(cases), "cases")
    pools = [items for _, items, _ in cases]
    lengths = (len(item.split()) for items in pools for item in items)
    # A rule with commas has been cut into pieces, of which the last ends the sentence.
    sentences = sum(" " in items[-1] and items[-1].endswith(".") for items in pools)
    if kind == "words" and (
        median(lengths) > _MOST_WORDS_IN_A_PHRASE or 2 * sentences > len(pools)
    ):
        raise source.error(
            1,
            "these constraints read as rules, not words: set `constraints: rules` for the task, "
            "or pass `--constraints rules`",
        )
    table = pd.DataFrame(cases, columns=["sentence", "words", "invalid"])
    return table.assign(id=range(1, len(table) + 1))


def _records(path: Path, source: Source) -> Iterator[_Record]:
    text, kind, document, sheets = content = read_content(path, source)
    if len(sheets) > 1:
        raise source.error(1, "several sheets have rows: keep the cases' sheet alone")
    if kind == "workbook":
        yield from (row for table in sheet_tables(content, "text", source) for row in _rows(table))
        return
    if document is None:
        yield from _rows(delimited_table(text, "text", source))
        return
    for node in document.items if isinstance(document, Sequence) else [document]:
        if not isinstance(node, Mapping):
            raise source.error(node.line, f"a case is an object with {', '.join(_COLUMNS)}")
        fields: list[tuple[str, str | list[str]]] = []
        for key, value in node.pairs:
            if isinstance(value, Sequence) and all(isinstance(one, Scalar) for one in value.items):
                fields.append((key.text, texts_of(value)))
            else:
                fields.append(
                    (key.text, "".join(texts_of(value)) if isinstance(value, Scalar) else "")
                )
        yield node.line, fields


def _rows(table: Table) -> Iterator[_Record]:
    for row in table.rows:
        yield row.line, [(name, row.cell(at)) for at, name in enumerate(table.names)]


def _case(
    line: int, fields: list[tuple[str, str | list[str]]], kind: str, source: Source
) -> tuple[str, list[str], bool]:
    values = []
    for column in _COLUMNS:
        found = [value for name, value in fields if plain_name(name) == column]
        if len(found) != 1:
            names = ", ".join(name[:30] for name, _ in fields[:20]) or "no header"
            raise source.error(
                line, f"a case needs one each of {', '.join(_COLUMNS)}; found {names}"
            )
        if isinstance(found[0], str) and (loss := loss_in(found[0])):
            raise source.error(line, f"{column} is {loss}")
        values.append(found[0])
    text, constraints, label = values
    if isinstance(constraints, str):
        constraints = _split(constraints, kind, line, source)
    items = list(dict.fromkeys(filter(None, map(str.strip, constraints))))
    if not (isinstance(text, str) and text and items):
        raise source.error(line, "a case needs one text and at least one constraint")
    # Spreadsheets write 1.0, or 1,0.
    if (invalid := _LABELS.get(re.sub(r"[.,]0+$", "", str(label).casefold()))) is None:
        raise source.error(
            line, f"the label is {label!r:.40}: write 1 if the text breaks a constraint, or else 0"
        )
    return text, items, invalid


def _split(cell: str, kind: str, line: int, source: Source) -> list[str]:
    if not (cell.startswith("[") and cell.endswith("]")):
        return _SEPARATORS[kind].split(cell)
    # pandas writes a list as Python does, and an array without commas, which Python would join.
    for parse in (
        (json.loads,) if re.search(r"""['"]\s+['"]""", cell) else (json.loads, ast.literal_eval)
    ):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if isinstance(items := parse(cell), list) and all(isinstance(i, str) for i in items):
                return items
    raise source.error(line, 'constraints in brackets must be a JSON list, as in ["ski", "snow"]')
