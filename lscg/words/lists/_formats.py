"""Choosing a reader from a file's name and contents. Each is imported only when needed."""

import re
import warnings
from pathlib import Path

from lscg.errors import LscgError
from lscg.textfile import decode
from lscg.words.entry import MAX_ENTRIES, Entry
from lscg.words.lists._collector import (
    MAX_FILE_BYTES,
    MAX_LINES,
    Collector,
    ListWarning,
)
from lscg.words.lists._delimited import declares_separator, header_names, read_delimited
from lscg.words.lists._headers import Role, is_surely_header, role_of
from lscg.words.lists._plain import content_lines, read_plain

_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file: save it as .xlsx or CSV",
    b"%PDF-": "a PDF: copy the list into a text file",
    b"{\\rtf": "rich text: save it as plain text",
    b"\x1f\x8b": "compressed: unpack the list first",
    b"PAR1\x15": "a Parquet file: export it as CSV",
}
_FORMAT_OF_SUFFIX = {
    ".csv": "table", ".tsv": "table", ".tab": "table",
    ".json": "json", ".jsonl": "json", ".ndjson": "json", ".jsonc": "json",
    ".yaml": "yaml", ".yml": "yaml",
    ".md": "markdown", ".markdown": "markdown", ".mdx": "markdown",
}  # fmt: skip
_OTHER_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|table)\b", re.IGNORECASE)
_FENCE = re.compile(r"\s*```(\w*) *\n")
_JSON_START = re.compile(r'\s*(?:\[\s*["\[{\]]|\{\s*["}])')
_PYTHON_START = re.compile(r"\s*[\[{][\s\[{]*'")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*--)[-|: ]+")
_YAML_KEY = re.compile(r"[\w\"' -]+:(?:\s|$)")
_SNIFFED_LINES = 200
_LONG_LINE = 100_000


def read_entries(path: Path, *, column: str | None = None, allow_list: bool = False) -> list[Entry]:
    """Read a word list in file order, with a `ListWarning` for each part that is left out.

    `column` names the word column by its header, or by its number counted from 1.
    """
    out = Collector(str(path), allow_list=allow_list)
    column = str(column).strip() if column is not None else None
    raw = _read_bytes(path)
    if raw.startswith(b"PK\x03\x04"):
        from lscg.words.lists._xlsx import read_xlsx

        read_xlsx(raw, column, out)
    else:
        text = decode(raw, str(path))[0].replace("\0", "").lstrip("\ufeff").rstrip("\x1a")
        _read_text(re.sub("\r\r?\n|[\r\x85\u2028]", "\n", text), path.suffix.lower(), column, out)
    if not out.entries:
        raise LscgError(f"{path} has no entries" + "".join(f"\n{r}" for r in out.reports[:5]))
    for report in out.reports:
        warnings.warn(ListWarning(report), stacklevel=2)
    return out.entries


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise LscgError(f"cannot read {path}: {error.strerror}") from error
    if len(raw) > MAX_FILE_BYTES:
        raise LscgError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB, the limit for a word list")
    for signature, advice in _UNREADABLE.items():
        if raw.startswith(signature):
            raise LscgError(f"{path} is {advice}")
    return raw


def _read_text(text: str, suffix: str, column: str | None, out: Collector) -> None:
    if suffix not in (".txt", ".md") and _OTHER_MARKUP.match(text):
        raise LscgError(f"{out.name} is HTML or XML: save the list as CSV or plain text")
    # A list copied from a chat or a wiki comes inside a code fence.
    if (fence := _FENCE.match(text)) and text.rstrip().endswith("```") and text.count("```") == 2:
        suffix = f".{fence[1]}" if fence[1] else suffix.replace(".md", "")
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    declared = _FORMAT_OF_SUFFIX.get(suffix)
    if _JSON_START.match(text) or declared == "json":
        if _read_json(text, column, out, must_parse=declared == "json" or declared is None):
            return
        declared = None if declared == "json" else declared
    if text.count("\n") > MAX_LINES:
        raise LscgError(f"{out.name} has over {MAX_LINES:,} lines, the limit for a word list")
    lines = text.split("\n")
    _check_longest_line(lines, out)
    kind = "yaml" if _PYTHON_START.match(text) else declared or _sniff(lines, column)
    if len(lines) > MAX_ENTRIES:
        # Counting is far quicker than parsing. A table's header is no entry.
        count = text.count("- ") if kind == "yaml" else len(content_lines(lines))
        out.check_count(len(lines), count - (kind == "table"))
    if kind == "yaml" and _has_yaml_structure(lines):
        from lscg.words.lists._tree import read_tree
        from lscg.words.lists._yaml import parse_yaml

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


def _read_json(text: str, column: str | None, out: Collector, must_parse: bool) -> bool:
    """Return False if the text is in another format after all."""
    from json import JSONDecodeError

    from lscg.words.lists._json import parse_json
    from lscg.words.lists._tree import read_tree

    try:
        document = parse_json(text, out)
    except JSONDecodeError as error:
        begins = re.search(r"^\s*+[\[{]", text[:10_000], re.MULTILINE)
        if must_parse and begins and not _PYTHON_START.match(text):
            raise out.error(error.lineno, f"not valid JSON: {error.msg}") from error
        return False
    read_tree([document], column, out)
    return True


def _sniff(lines: list[str], column: str | None) -> str:
    """Tell the format of a .txt or unknown file, which is plain unless it clearly is not."""
    start = [line[:2000] for line in lines[:_SNIFFED_LINES]]
    content = content_lines(start)
    if not content:
        return "plain"
    if any(_TABLE_RULE.fullmatch(line) for line in start):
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
