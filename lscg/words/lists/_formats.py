"""Choosing a reader from a file's name and contents. Each is imported only when needed."""

import re
from pathlib import Path

from lscg.reading.content import Content, is_archive, read_bytes, read_content
from lscg.reading.markdown import TABLE_RULE
from lscg.words.entry import MAX_ENTRIES, Entry
from lscg.words.lists._collector import Collector
from lscg.words.lists._delimited import declares_separator, header_names, read_delimited
from lscg.words.lists._headers import Role, is_surely_header, role_of
from lscg.words.lists._plain import content_lines, read_plain
from lscg.words.lists._table import find_table, read_tables

_YAML_KEY = re.compile(r"[\w\"' -]+:(?:\s|$)")
_SNIFFED_LINES = 200
_LONG_LINE = 100_000


def read_entries(path: Path, *, column: str | None = None, allow_list: bool = False) -> list[Entry]:
    """Read a word list in file order, with a `ListWarning` for each part that is left out.

    `column` names the word column by its header, or by its number counted from 1.
    """
    out = Collector(str(path), allow_list=allow_list)
    column = str(column).strip() if column is not None else None
    raw = read_bytes(path, out)
    if is_archive(raw):
        from lscg.reading.workbook import read_sheets

        tables = [find_table(rows, column, name) for name, rows in read_sheets(raw, out)]
        read_tables([table for table in tables if table], column, out)
    else:
        _read_text(read_content(raw, path.suffix, out), column, out)
    out.finish(len(out.entries), "entries")
    return out.entries


def _read_text(content: Content, column: str | None, out: Collector) -> None:
    text, declared, document = content
    if document is not None:
        from lscg.words.lists._tree import read_tree

        read_tree([document], column, out)
        return
    lines = text.split("\n")
    _check_longest_line(lines, out)
    kind = declared or _sniff(lines, column)
    if len(lines) > MAX_ENTRIES:
        # Counting is far quicker than parsing. A table's header is no entry.
        count = text.count("- ") if kind == "yaml" else len(content_lines(lines))
        out.check_count(len(lines), count - (kind == "table"))
    if kind == "yaml" and _has_yaml_structure(lines):
        from lscg.reading.yaml_nodes import parse_yaml
        from lscg.words.lists._tree import read_tree

        read_tree(parse_yaml(text, out), column, out)
    elif kind == "markdown":
        from lscg.words.lists._markdown import read_markdown

        read_markdown(text, column, out)
    elif kind == "table":
        read_delimited(lines, column, out)
    elif column in (None, "1"):
        read_plain(lines, out)
    else:
        raise out.error(1, f"a plain list has no column {column!r}: leave out {out.column_option}")


def _check_longest_line(lines: list[str], out: Collector) -> None:
    longest = max(lines, key=len)
    if len(longest) > _LONG_LINE:
        number, separators = lines.index(longest) + 1, max(map(longest.count, ",;\t|"))
        out.check_count(number, separators)
        if not separators:
            out.check_length(number, longest)


def _sniff(lines: list[str], column: str | None) -> str:
    """Tell the format of a .txt or unknown file, which is plain unless it clearly is not."""
    start = [line[:2000] for line in lines[:_SNIFFED_LINES]]
    content = content_lines(start)
    if not content:
        return "plain"
    if any(TABLE_RULE.fullmatch(line) for line in start):
        return "markdown"
    nested = any(line.startswith((" ", "- ")) or ": [" in line for line in start)
    if content[0].startswith("extends:") or (
        nested
        and _YAML_KEY.match(content[0])
        and content[0].islower()
        and all(_YAML_KEY.match(line) or line.startswith("- ") for line in content)
    ):
        return "yaml"
    tabbed = sum(bool(re.search(r"\S\t+[^#\s]", line)) for line in content)
    if declares_separator(lines) or column not in (None, "1") or tabbed * 2 >= len(content):
        return "table"
    names = header_names(start, column)
    roles = {role_of(name) for name in names} - {Role.UNKNOWN}
    if (
        len(content) > 1
        and len(names) > 1
        and (len(roles) > 1 or any(map(is_surely_header, names)))
    ):
        return "table"
    pairs = all(re.fullmatch(r"[^,;|]+(?:[,;]\S|\|)[^,;|]*", line) for line in content)
    return "table" if pairs and len(content) > 1 and not content[0][0].isdigit() else "plain"


def _has_yaml_structure(lines: list[str]) -> bool:
    """YAML would join bare lines into one long text."""
    content = content_lines(lines[:_SNIFFED_LINES]) or content_lines(lines)
    return any(re.search(r"^[-\[{?](?:\s|$)|^[\[{]|:(?:\s|$)", line) for line in content)
