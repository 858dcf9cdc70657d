"""Choosing a reader from a file's name and contents. Each is imported only when needed."""

import re
from pathlib import Path

from lscg.reading.content import Content, first_lines, read_content
from lscg.reading.delimited import SEPARATOR_LINE, first_rows, read_delimited
from lscg.reading.tables import find_table
from lscg.words.entry import MAX_ENTRIES, Entry
from lscg.words.lists._collector import Collector
from lscg.words.lists._headers import Role, is_surely_header, role_of
from lscg.words.lists._layout import WORDS
from lscg.words.lists._plain import content_lines, read_plain
from lscg.words.lists._table import read_table, read_tables

_LONG_LINE = 100_000


def read_entries(path: Path, *, column: str | None = None, allow_list: bool = False) -> list[Entry]:
    """Read a word list in file order, with a `ListWarning` for each part that is left out.

    `column` names the word column by its header, or by its number counted from 1.
    """
    out = Collector(str(path), allow_list=allow_list)
    column = str(column).strip() if column is not None else None
    _read(read_content(path, out), column, out)
    out.finish(len(out.entries), "entries")
    return out.entries


def _read(content: Content, column: str | None, out: Collector) -> None:
    text, kind = content.text, content.format
    lines = [] if kind == "json" else text.split("\n")
    _check_longest_line(lines, out)
    kind = kind or ("table" if _is_table(text, column) else "plain")
    if len(lines) > MAX_ENTRIES:
        # Counting is far quicker than parsing. A table's header is no entry.
        count = text.count("- ") if kind == "yaml" else len(content_lines(lines))
        out.check_count(len(lines), count - (kind == "table"))
    if kind == "workbook":
        tables = [find_table(rows, WORDS, column, name) for name, rows in content.sheets]
        read_tables(tables, column, out)
    elif kind in ("json", "yaml"):
        from lscg.words.lists._tree import read_tree

        read_tree(content.trees(out), column, out)
    elif kind == "markdown":
        from lscg.words.lists._markdown import read_markdown

        read_markdown(text, column, out)
    elif kind == "table":
        read_table(read_delimited(text, WORDS, column, out)[0], column, out)
    elif column in (None, "1"):
        read_plain(lines, out)
    else:
        raise out.error(1, f"a plain list has no column {column!r}: leave out {out.column_option}")


def _check_longest_line(lines: list[str], out: Collector) -> None:
    longest = max(lines, key=len, default="")
    if len(longest) > _LONG_LINE:
        number, separators = lines.index(longest) + 1, max(map(longest.count, ",;\t|"))
        out.check_count(number, separators)
        if not separators:
            out.check_length(number, longest)


def _is_table(text: str, column: str | None) -> bool:
    """A .txt or unknown file is plain unless it clearly is not."""
    if not (content := content_lines(first_lines(text))):
        return False
    tabbed = sum(bool(re.search(r"\S\t+[^#\s]", line)) for line in content)
    if SEPARATOR_LINE.match(text) or column not in (None, "1") or tabbed * 2 >= len(content):
        return True
    names = first_rows(text, WORDS, column).names
    roles = {role_of(name) for name in names} - {Role.UNKNOWN}
    headed = len(names) > 1 and (len(roles) > 1 or any(map(is_surely_header, names)))
    pairs = all(re.fullmatch(r"[^,;|]+(?:[,;]\S|\|)[^,;|]*", line) for line in content)
    return len(content) > 1 and (headed or (pairs and not content[0][0].isdigit()))
