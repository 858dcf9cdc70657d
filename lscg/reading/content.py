"""From a file to its text, and the format that its name or its first characters declare."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lscg.errors import LscgError
from lscg.reading.markdown import TABLE_RULE
from lscg.reading.nodes import Node
from lscg.reading.rows import Row
from lscg.reading.source import MAX_FILE_BYTES, MAX_LINES, Source
from lscg.textfile import decode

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
    ".md": "markdown", ".markdown": "markdown", ".mdx": "markdown", ".mdc": "markdown",
}  # fmt: skip
_OTHER_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|table)\b", re.IGNORECASE)
_FENCE = re.compile(r"\s*```(\w*) *\n")
_JSON_START = re.compile(r'\s*(?:\[\s*["\[{\]]|\{\s*["}])')
_PYTHON_START = re.compile(r"\s*[\[{][\s\[{]*'")
# What site generators add to Markdown.
_FRONT_MATTER = re.compile(
    r"\A\s*+(---|\+\+\+) *\n(?=\w+ *[:=])(?:(?:[\w.-]++ *[:=]|[ \t#\[\]-]|$).*\n)+?\1 *$", re.M
)
_SITE_MARKUP = re.compile(r"^ *\{[:%].*\} *$", re.MULTILINE)
_SNIFFED_LINES = 200
_YAML_ASIDE = re.compile(r"\s*+(?:#|---|%YAML).*")
_YAML_START = re.compile(rf"(?:{_YAML_ASIDE.pattern})*+\s*+(?:[-?](?:\s|$)|[\[{{]|.*?:(?:\s|$))")
_YAML_KEY = re.compile(r"(?:- )?[a-z_-]+:(?:\s|$)")
_YAML_LINE = re.compile(r"[\w\"' -]+:(?:\s|$)|- ")


class Content(NamedTuple):
    text: str
    """Every line end is a line feed."""
    format: str | None
    """workbook, json, yaml, markdown, table or plain, or None if it is one of the last three."""
    document: Node | None = None
    """JSON comes parsed, since only parsing tells it from text that starts with a bracket."""
    sheets: Sequence[tuple[str, list[Row]]] = ()

    def trees(self, out: Source) -> list[Node]:
        """The documents of JSON or YAML."""
        if self.document is not None:
            return [self.document]
        from lscg.reading.yaml_nodes import parse_yaml

        return parse_yaml(self.text, out)


def read_content(path: Path, out: Source) -> Content:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise LscgError(f"cannot read {path}: {error.strerror}") from error
    if len(raw) > MAX_FILE_BYTES:
        raise LscgError(f"{path} is over {MAX_FILE_BYTES // 10**6} MB, the limit for a {out.kind}")
    for signature, advice in _UNREADABLE.items():
        if raw.startswith(signature):
            raise LscgError(f"{path} is {advice}")
    if raw.startswith(b"PK\x03\x04"):
        from lscg.reading.workbook import read_sheets

        return Content("", "workbook", sheets=[own for own in read_sheets(raw, out) if own[1]])
    return _text_content(raw, path.suffix.lower(), out)


def _text_content(raw: bytes, suffix: str, out: Source) -> Content:
    text = decode(raw, out.name)[0].replace("\0", "").lstrip("\ufeff").rstrip("\x1a")
    text = re.sub("\r\r?\n|[\r\x85\u2028]", "\n", text)
    if suffix not in (".txt", ".md") and _OTHER_MARKUP.match(text):
        raise LscgError(f"{out.name} is HTML or XML: save the list as CSV or plain text")
    # A list copied from a chat or a wiki comes inside a code fence.
    if (fence := _FENCE.match(text)) and text.rstrip().endswith("```") and text.count("```") == 2:
        suffix = f".{fence[1]}" if fence[1] else suffix.replace(".md", "")
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    declared = _FORMAT_OF_SUFFIX.get(suffix)
    if _JSON_START.match(text) or declared == "json":
        if document := _json(text, out, must_parse=declared in ("json", None)):
            return Content(text, "json", document)
        declared = None if declared == "json" else declared
    if text.count("\n") > MAX_LINES:
        raise LscgError(f"{out.name} has over {MAX_LINES:,} lines, the limit for a {out.kind}")
    if declared in ("markdown", None):
        body = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
        # Front matter with nothing after it is YAML.
        text = _SITE_MARKUP.sub("", body) if declared else body if body.strip() else text
    return Content(text, "yaml" if _PYTHON_START.match(text) else _format(text, declared))


def first_lines(text: str) -> list[str]:
    """Enough of them to tell a format by."""
    return [line[:2000] for line in text.split("\n", _SNIFFED_LINES)[:_SNIFFED_LINES]]


def _format(text: str, declared: str | None) -> str | None:
    if declared == "yaml":
        # YAML would join bare lines into one long text.
        return "yaml" if _YAML_START.match(text) else "plain"
    start = first_lines(text)
    if declared or any(map(TABLE_RULE.fullmatch, start)):
        return declared or "markdown"
    lines = [line.strip() for line in start if line.strip() and not _YAML_ASIDE.match(line)]
    nested = any(line.startswith((" ", "- ")) or ": [" in line for line in start)
    is_keyed = nested and any(map(_YAML_KEY.match, lines[:1])) and all(map(_YAML_LINE.match, lines))
    return "yaml" if is_keyed or "".join(lines[:1]).startswith("extends:") else None


def _json(text: str, out: Source, must_parse: bool) -> Node | None:
    """Return None if the text is in another format after all."""
    from json import JSONDecodeError

    from lscg.reading.json_nodes import parse_json

    try:
        return parse_json(text, out)
    except JSONDecodeError as error:
        begins = re.search(r"^\s*+[\[{]", text[:10_000], re.MULTILINE)
        if must_parse and begins and not _PYTHON_START.match(text):
            raise out.error(error.lineno, f"not valid JSON: {error.msg}") from error
        return None
