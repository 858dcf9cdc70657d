"""Choosing a reader from a file's name and contents. Each is imported only when needed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lscg.reading.content import Content, first_lines, read_content
from lscg.reading.tables import Table, plain_name
from lscg.rules.files._collector import Collector
from lscg.rules.files._columns import find_column, named, read_table
from lscg.rules.files._names import Role
from lscg.rules.files._plain import read_plain
from lscg.rules.files._table import delimited_table, has_header, sheet_tables
from lscg.rules.files._tree import read_tree
from lscg.rules.rule import Rule

_PROSE = (".txt", ".md", ".markdown")
_DEFAULT_SHEET = re.compile(r"(?:sheet|tabelle|feuil|hoja|foglio|rules) ?\d*")


def read_rules(path: Path, *, column: str | None = None) -> list[Rule]:
    """Read rules in file order, with a `ListWarning` for each part that is left out.

    `column` names the column or field of their text, by its name or its number counted from 1.
    """
    column = None if column is None else str(column).strip() or None
    out = Collector(str(path), column)
    _read(read_content(path, out), path.suffix.lower(), out)
    if column not in (None, "1") and not out.column_found:
        advice = f"correct or leave out {out.column_option}"
        raise out.error(1, f"no column or field {column!r}: {advice}")
    rules = out.numbered_rules()
    out.finish(len(rules), "rules")
    return rules


def read_all_rules(paths: Sequence[Path], *, column: str | None = None) -> list[Rule]:
    """Where two files share an id, as any two without ids do, every id gets its file's name."""
    paths = list(dict.fromkeys(paths))
    # Among several files, the column is meant for those that have columns.
    has_column = {path: len(paths) == 1 or path.suffix.lower() not in _PROSE for path in paths}
    found = [
        (path, rule)
        for path in paths
        for rule in read_rules(path, column=column if has_column[path] else None)
    ]
    if len({rule.id for _, rule in found}) == len(found):
        return [rule for _, rule in found]
    names_differ = len({path.name for path in paths}) == len(paths)
    return [
        replace(rule, id=f"{path.name if names_differ else path}:{rule.id}") for path, rule in found
    ]


def _read(content: Content, suffix: str, out: Collector) -> None:
    text = content.text
    kind = content.format or _sniff(text, suffix, out.column)
    if kind == "workbook":
        _read_sheets(sheet_tables(content, out.column, out), out)
    elif kind in ("json", "yaml"):
        read_tree(content.trees(out), text.split("\n") if kind == "yaml" else [], out)
    elif kind == "markdown":
        from lscg.rules.files._markdown import read_markdown

        read_markdown(text, out)
    elif kind == "table":
        read_table(delimited_table(text, out.column, out, may_spill=[Role.TEXT]), (), out)
    else:
        read_plain(text.split("\n"), out)


def _sniff(text: str, suffix: str, column: str | None) -> str:
    """A .txt or unknown file is plain unless it clearly is not."""
    start = first_lines(text)
    content = [line.strip() for line in start if line.strip() and not line.startswith("#")]
    tabbed = sum(bool(re.match(r"[^\s.)]*\d\t+\S", line)) for line in content)
    if has_header(text, column) or column not in (None, "1") or tabbed == len(content) > 1:
        return "table"
    has_sections = any(line.startswith("## ") for line in start)
    return "markdown" if has_sections and suffix != ".txt" else "plain"


def _read_sheets(tables: list[Table], out: Collector) -> None:
    headed = [
        table.name
        for table in tables
        if (find_column(table, out) is not None if out.column else named(table, Role.TEXT))
    ]
    for table in tables:
        out.sheet = table.name
        if headed and table.name not in headed:
            out.report(table.line, "skipped this sheet, which has no column of rules")
            continue
        is_section = len(headed) != 1 and not _DEFAULT_SHEET.fullmatch(plain_name(table.name))
        read_table(table, (table.name,) if is_section else (), out)
    out.sheet = ""
