"""The formats of documents, by name and by extension. A parser loads when it is first needed."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lscg.documents.fields import Fields
    from lscg.documents.prose import Reading


def _lazily(module: str, function: str, *arguments: object) -> Callable[[str], Any]:
    return lambda source: getattr(import_module(f"{__package__}.{module}"), function)(
        source, *arguments
    )


def _with_backslashes(characters: str) -> Callable[[str], str]:
    return lambda text: re.sub(f"[{re.escape(characters)}]", r"\\\g<0>", text)


_read_text = _lazily("markdown", "read_text")


@dataclass(frozen=True)
class Format:
    extensions: tuple[str, ...]
    read: Callable[[str], "Reading"] = _read_text
    """Reads the whole document, or each of its fields if it has any."""
    escape: Callable[[str], str] = str
    """Makes new text stay text."""
    fields: Callable[[str], "Fields"] | None = None
    is_json: bool = False


FORMATS = {
    "text": Format(()),
    "markdown": Format(
        (".md", ".markdown", ".mdx"),
        _lazily("markdown", "read_markdown"),
        _with_backslashes("\\`*_[]<|"),
    ),
    "html": Format(
        (".html", ".htm", ".xhtml"),
        _lazily("html", "read_html"),
        lambda text: html.escape(text, quote=False),
    ),
    "rst": Format((".rst",), _lazily("rst", "read_rst"), _with_backslashes("\\`*|")),
    "json": Format((".json",), fields=_lazily("fields", "json_fields"), is_json=True),
    "jsonl": Format((".jsonl", ".ndjson"), fields=_lazily("fields", "json_fields"), is_json=True),
    "csv": Format((".csv",), fields=_lazily("fields", "table_fields")),
    "tsv": Format((".tsv", ".tab"), fields=_lazily("fields", "table_fields", "\t")),
}
TEXT = FORMATS["text"]
_NOTEBOOK = Format((".ipynb",), fields=_lazily("fields", "notebook_fields"), is_json=True)


def format_of(path: str, chosen: str | None = None) -> Format:
    if chosen:
        return FORMATS[chosen]
    extension = PurePath(path).suffix.lower()
    return next(
        (own for own in (*FORMATS.values(), _NOTEBOOK) if extension in own.extensions), TEXT
    )
