"""JSON and JSON Lines, also with the comments and trailing commas that editors allow."""

import json
import re
from collections.abc import Iterator

from lscg.reading.nodes import Mapping, Node, Scalar, Sequence
from lscg.reading.source import MAX_DEPTH, MAX_VALUES, Source

# An unclosed string or comment runs to the end, which keeps the scans linear.
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'
_COMMENT = re.compile(rf"({_STRING})|(?://|#)[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])", re.DOTALL)
_LITERAL = r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|NaN|-?Infinity"
_VALUE_START = re.compile(rf"{_STRING}|[\[{{]|{_LITERAL}", re.DOTALL)
_BETWEEN_DOCUMENTS = re.compile(r"[\s,\ufeff]*")
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse_json(text: str, out: Source) -> Node:
    """Parse one document, or several into a sequence. Raises `json.JSONDecodeError`."""
    if text.count(",") > MAX_VALUES:
        raise out.error(1, f"a list may have at most {MAX_VALUES:,} values")
    try:
        try:
            documents = _documents(text)
        except json.JSONDecodeError:
            text = _TRAILING_COMMA.sub(_blank, _COMMENT.sub(_blank, text))
            documents = _documents(text)
    except RecursionError:
        raise out.error(1, f"a list may be nested at most {MAX_DEPTH} deep") from None
    starts = _value_starts(text)
    nodes = [_node(document, starts, 0, out) for document in documents]
    return nodes[0] if len(nodes) == 1 else Sequence(1, nodes)


def _blank(match: re.Match[str]) -> str:
    return match[1] or "\n" * match[0].count("\n")


def _documents(text: str) -> list[object]:
    # Objects become tuples of pairs. Numbers are read from the source, so 1.10 stays 1.10.
    decoder = json.JSONDecoder(
        object_pairs_hook=tuple, parse_int=len, parse_float=len, strict=False
    )
    documents, position = [], 0
    while (gap := _BETWEEN_DOCUMENTS.match(text, position)) and gap.end() < len(text):
        document, position = decoder.raw_decode(text, gap.end())
        documents.append(document)
    return documents


def _value_starts(text: str) -> Iterator[tuple[int, str]]:
    """The line and first token of every key and value, which the decoder does not give."""
    line, position = 1, 0
    for token in _VALUE_START.finditer(text):
        line += text.count("\n", position, token.start())
        position = token.start()
        yield line, token[0]


def _node(value: object, starts: Iterator[tuple[int, str]], depth: int, out: Source) -> Node:
    if not isinstance(value, list | tuple):
        return _scalar(value, starts, out)
    line, _ = next(starts)
    if depth >= MAX_DEPTH:
        raise out.error(line, f"a list may be nested at most {MAX_DEPTH} deep")
    out.check_count(line, len(value))
    if isinstance(value, list):
        return Sequence(line, [_node(item, starts, depth + 1, out) for item in value])
    pairs = [
        (_scalar(key, starts, out), _node(item, starts, depth + 1, out)) for key, item in value
    ]
    return Mapping(line, pairs)


def _scalar(value: object, starts: Iterator[tuple[int, str]], out: Source) -> Scalar:
    line, token = next(starts)
    if not isinstance(value, str):
        return Scalar(line, "" if token in ("null", "NaN") else token, quoted=False)
    if not value.isascii() and _SURROGATE.search(value):
        raise out.error(line, "not valid JSON: an escape gives half of a character")
    return Scalar(line, value)
