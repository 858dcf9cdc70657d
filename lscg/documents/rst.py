"""The prose of reStructuredText."""

import re

import tree_sitter_rst
from tree_sitter import Language, Node, Parser

from lscg.documents.prose import Collector, Kind, Reading, in_ascii

_LANGUAGE = Language(tree_sitter_rst.language())
_RUNS = ("paragraph", "title", "term", "line", "attribution")
_MARKS = {"emphasis": 1, "strong": 2}
_CODE = ("comment", "literal_block", "doctest_block", "substitution_definition", "target", "ERROR")
_ADMONITIONS = frozenset(
    b"attention caution danger error hint important note seealso tip todo warning".split()
)
# These take an argument that is not prose, or not a sentence.
_WITH_A_BODY = frozenset(
    b"admonition deprecated versionadded versionchanged topic sidebar figure only container "
    b"epigraph function method class attribute data exception option envvar".split()
)
_DEEPEST_DIRECTIVE = 5
_REFERENCE = re.compile(rb"`([^`]++)`_|\b([^\W_]++)_\b")
_TABLE_BORDER = re.compile(r" *(?:=+(?: +=+)+|(?:\+[-=]+)+\+)\s*")


def read_rst(source: str) -> Reading:
    collector = Collector(source, r"\\[^\s\w]")
    _read(_without_tables(in_ascii(source)).encode(), 0, collector, _DEEPEST_DIRECTIVE)
    return collector.reading


def _read(text: bytes, offset: int, collector: Collector, depth: int) -> None:
    structure = collector.reading.structure
    # A title is also a target, which a reference names.
    references = {_as_name(found[1] or found[2]) for found in _REFERENCE.finditer(text)}
    waiting = [Parser(_LANGUAGE).parse(text).root_node]
    while waiting:
        node = waiting.pop()
        structure.append(node.type)
        if node.type == "section":
            lengths = {child.type: child.end_byte - child.start_byte for child in node.children}
            structure.append(lengths.get("title", 0) <= lengths.get("adornment", 0))
        if node.type == "directive":
            if depth and (start := _start_of_prose(node)) is not None:
                # The parser leaves a body unread. It is read again as a quotation, where text on
                # the directive's own line starts at the indentation of the next.
                body = text[start : node.end_byte]
                indent = start - text.rfind(b"\n", 0, start) - 1
                indent = min([indent, *map(len, re.findall(rb"\n( +)\S", body))])
                _read(b" " * indent + body, offset + start - indent, collector, depth - 1)
        elif node.type == "title" and _as_name(node.text or b"") in references:
            structure.append(node.text)
        elif node.type in _RUNS:
            _collect(node, offset, collector)
        elif node.type not in _CODE:
            waiting += reversed([child for child in node.children if child.type != "text"])


def _collect(run: Node, offset: int, collector: Collector) -> None:
    for child in run.children:
        start, end = offset + child.start_byte, offset + child.end_byte
        if child.type != "text":
            _, structure, emphasis = collector.reading
            (emphasis if child.type in _MARKS else structure).append(child.type)
        if child.type in _CODE or (child.type == "|" and child == run.children[0]):
            continue
        if marks := _MARKS.get(child.type):
            collector.reach(start)
            collector.add(Kind.TEXT, start + marks, end - marks)
            collector.reach(end)
        else:
            collector.add(Kind.TEXT if child.type == "text" else Kind.LITERAL, start, end)
    collector.close()


def _as_name(text: bytes) -> bytes:
    return b" ".join(text.lower().split())


def _start_of_prose(directive: Node) -> int | None:
    parts = {child.type: child for child in directive.children}
    name = (parts["type"].text or b"").rpartition(b":")[2].lower() if "type" in parts else b""
    body = {part.type: part for part in parts["body"].children} if "body" in parts else {}
    if name in _ADMONITIONS and "arguments" in body:
        return body["arguments"].start_byte
    if name in _ADMONITIONS | _WITH_A_BODY and "content" in body:
        return body["content"].start_byte
    return None


def _without_tables(text: str) -> str:
    """Their columns must stay aligned, and the parser takes them for paragraphs."""
    lines, in_table = text.split("\n"), False
    for number, line in enumerate(lines):
        is_border = bool(_TABLE_BORDER.fullmatch(line))
        if in_table or is_border:
            lines[number] = " " * len(line)
            in_table = not is_border or bool("".join(lines[number + 1 : number + 2]).strip())
    return "\n".join(lines)
