"""Choosing a reader from a file's name and contents. Each is imported only when needed."""

import re
from pathlib import Path

from lscg.reading.content import Content, is_archive, read_bytes, read_content, without_front_matter
from lscg.reading.markdown import TABLE_RULE
from lscg.rules.files._collector import COLUMN_OPTION, Collector
from lscg.rules.files._columns import find_column, named, read_table
from lscg.rules.files._names import Role, plain_name
from lscg.rules.files._plain import read_plain
from lscg.rules.files._table import delimited_table, find_table, has_header
from lscg.rules.files._tree import Tree
from lscg.rules.rule import Rule

_SNIFFED_LINES = 200
_YAML_KEY = re.compile(r"(?:- )?[a-z_]+:(?:\s|$)")
_YAML_STRUCTURE = re.compile(r"[-?](?:\s|$)|[\[{]|.*?:(?:\s|$)")
_DEFAULT_SHEET = re.compile(r"(?:sheet|tabelle|feuil|hoja|foglio|rules) ?\d*")


def read_rules(path: Path, *, column: str | None = None) -> list[Rule]:
    """Read rules in file order, with a `ListWarning` for each part that is left out.

    `column` names the column or field of their text, by its name or its number counted from 1.
    """
    column = None if column is None else str(column).strip() or None
    out = Collector(str(path), column)
    raw = read_bytes(path, out)
    if is_archive(raw):
        _read_workbook(raw, out)
    else:
        _read_text(read_content(raw, path.suffix, out), path.suffix.lower(), out)
    if column not in (None, "1") and not out.column_found:
        raise out.error(1, f"no column or field {column!r}: correct or leave out {COLUMN_OPTION}")
    rules = out.numbered_rules()
    out.finish(len(rules), "rules")
    return rules


def _read_text(content: Content, suffix: str, out: Collector) -> None:
    if content.document is not None:
        Tree(out).read([content.document])
        return
    # Front matter with nothing after it is YAML.
    if not content.format and (body := without_front_matter(content.text)).strip():
        content = content._replace(text=body)
    lines = content.text.split("\n")
    kind = content.format or sniff(lines, suffix, out.column)
    # YAML would join bare lines into one long text.
    if kind == "yaml" and any(map(_YAML_STRUCTURE.match, _uncommented(lines)[:1])):
        from lscg.reading.yaml_nodes import parse_yaml

        Tree(out, lines).read(parse_yaml(content.text, out))
    elif kind == "markdown":
        from lscg.rules.files._markdown import read_markdown

        read_markdown(content.text, out)
    elif kind == "table":
        read_table(delimited_table(lines, out.column, out, may_spill=[Role.TEXT]), (), out)
    else:
        read_plain(lines, out)


def _uncommented(lines: list[str]) -> list[str]:
    texts = (line.strip() for line in lines)
    return [text for text in texts if text and not text.startswith(("#", "---", "%YAML"))]


def sniff(lines: list[str], suffix: str, column: str | None) -> str:
    """Tell the format of a .txt or unknown file, which is plain unless it clearly is not."""
    start = [line[:2000] for line in lines[:_SNIFFED_LINES]]
    content = _uncommented(start)
    if any(map(TABLE_RULE.fullmatch, start)):
        return "markdown"
    if (
        any(line.startswith((" ", "- ")) for line in start)
        and any(map(_YAML_KEY.match, content[:1]))
        and all(_YAML_KEY.match(text) or text.startswith("- ") for text in content)
    ):
        return "yaml"
    tabbed = sum(bool(re.match(r"[^\s.)]*\d\t+\S", text)) for text in content)
    if has_header(start, column) or column not in (None, "1") or tabbed == len(content) > 1:
        return "table"
    has_sections = any(line.startswith("## ") for line in start)
    return "markdown" if has_sections and suffix != ".txt" else "plain"


def _read_workbook(raw: bytes, out: Collector) -> None:
    from lscg.reading.workbook import read_sheets

    sheets = [(name, rows) for name, rows in read_sheets(raw, out) if rows]
    tables = {}
    for name, rows in sheets:
        out.sheet = name if len(sheets) > 1 else ""
        tables[name] = find_table(rows, out.column, out)
    headed = [
        name
        for name, table in tables.items()
        if (find_column(table, out) is not None if out.column else named(table, Role.TEXT))
    ]
    chosen = headed or list(tables)
    for name, table in tables.items():
        out.sheet = name if len(sheets) > 1 else ""
        if name not in chosen:
            out.report(table.line, "skipped this sheet, which has no column of rules")
            continue
        is_section = len(chosen) > 1 and not _DEFAULT_SHEET.fullmatch(plain_name(name))
        read_table(table, (name,) if is_section else (), out)
    out.sheet = ""
