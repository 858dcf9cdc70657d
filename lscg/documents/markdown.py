"""The prose of Markdown, and of plain text, which models and people mark up in the same way."""

import json
import re
from typing import Any

import pyromark
from pyromark import Options

from lscg.documents.html import Tags
from lscg.documents.prose import ENTITY, Collector, Kind, Reading, in_ascii

_TEXT_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
)
_MARKDOWN_OPTIONS = (
    _TEXT_OPTIONS
    | Options.ENABLE_MATH
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_WIKILINKS
)
_FRONT_MATTER = {"---": ("---", "..."), "+++": ("+++",)}
_ESCAPES = rf"\\[!-/:-@\[-`{{-~]|{ENTITY}"
_LIQUID_CODE = re.compile(r"\{% *(highlight|raw)\b.*?(?:\{% *end\1 *%\}|\Z)", re.DOTALL)
_ANCHOR = re.compile(r"""(?:\]\(|\]: *|href=["'])#([\w-]+)""")
_EMPHASIS = ("Emphasis", "Strong", "Strikethrough")
_WRAPPERS = (*_EMPHASIS, "Link", "Image")
# The text of any other link is its address, or the name by which it finds that.
_FREE_LINKS = ("Inline", "Reference")
_LEAVES = {
    "Code": Kind.LITERAL,
    "InlineMath": Kind.LITERAL,
    "DisplayMath": Kind.LITERAL,
    "FootnoteReference": Kind.MARKUP,
    "SoftBreak": Kind.BREAK,
    "HardBreak": Kind.BREAK,
}


def read_markdown(source: str) -> Reading:
    return _read(source, plain=False)


def read_text(source: str) -> Reading:
    """As Markdown, but indented lines are prose, and nothing is an escape or a formula."""
    return _read(source, plain=True)


def _read(source: str, *, plain: bool) -> Reading:
    collector = Collector(source, None if plain else _ESCAPES)
    tags, structure = Tags(source, collector), collector.reading.structure
    body = _LIQUID_CODE.sub(lambda code: re.sub(".", " ", code[0]), in_ascii(source))
    anchors = set(map(_letters, _ANCHOR.findall(source)))
    front = _front_matter_length(body)
    structure += source[:front], _is_json(source)
    options = _TEXT_OPTIONS if plain else _MARKDOWN_OPTIONS
    # Nothing before here is prose: the parser goes on to report what code and HTML hold.
    skipped = 0
    for event, place in pyromark.events_with_range("\n" * front + body[front:], options=options):
        start, end = place["start"], place["end"]
        what, detail = _named(event)
        name, settings = _named(detail) if what in ("Start", "End") else ("", None)
        if name in _EMPHASIS:
            collector.reading.emphasis.append(name)
        elif what != "Text":
            structure.append((what, name))
        if name == "Heading" and (title := _letters(source[start:end])) in anchors:
            structure.append(title)  # A link finds it by its words.
        if start < skipped:
            continue
        if what == "Text":
            collector.add(Kind.LITERAL if tags.in_code else Kind.TEXT, start, end)
        elif what in _LEAVES:
            collector.add(_LEAVES[what], start, end)
        elif what == "InlineHtml":
            tags.read(start, end)
        elif name in _WRAPPERS:
            if settings and settings["link_type"] not in _FREE_LINKS:
                collector.add(Kind.LITERAL, start, skipped := end)
            else:
                collector.reach(start if what == "Start" else end)
        else:
            collector.close()
            tags.leave_code()
            if name == "HtmlBlock":
                tags.read(start, skipped := end)
                collector.close()
            elif what == "Start" and name == "CodeBlock" and not (plain and settings == "Indented"):
                skipped = end
    collector.close()
    return collector.reading


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def _is_json(text: str) -> bool:
    """A string, a cell or a reply may be JSON, and must then stay so."""
    try:
        return isinstance(json.loads(text), list | dict)
    except (ValueError, RecursionError):
        return False


def _named(event: Any) -> tuple[str, Any]:
    return next(iter(event.items())) if isinstance(event, dict) else (event, None)


def _front_matter_length(text: str) -> int:
    """The parser's own option would take any two rules in a document for front matter."""
    lines = text.split("\n", 1000) if text[:3] in _FRONT_MATTER else [""]
    closers = _FRONT_MATTER.get(lines[0].rstrip(), ())
    for number, line in enumerate(lines[2:], 3):
        if line.rstrip() in closers and lines[1].strip():
            return sum(map(len, lines[:number])) + number - 1
    return 0
