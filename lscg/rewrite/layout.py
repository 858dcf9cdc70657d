"""Finding the sentences of a document, between its bullets, table bars and code blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import regex

from lscg.rewrite.syntax import LINE_PREFIX, LITERAL, MARKER, MARKUP, lines_of

Span = tuple[int, int]

# Small models lose their place in more than this, and the meaning check reads no more.
_MOST_WORDS = 50
# A wrapped line, with the next one's first word, reaches this much of its paragraph's width.
_FULL_LINE = 0.7
_NARROWEST_WRAP = 30

_PREFIX = regex.compile(LINE_PREFIX)
_MARKER = regex.compile(MARKER)
_FENCE = regex.compile(r"`{3,}+(?!.*`)|~{3,}")
_HTML_CODE = regex.compile(r"<(pre|script|style)[\s>]", regex.IGNORECASE)
_LINK_TARGET = regex.compile(r"\[[^\]]+\]:\s*\S+(?:\s+[\"'(].*)?$")
_CLOSERS = r"""[\p{Pe}\p{Pf}"'*_]*+"""
_ENDS_A_SENTENCE = regex.compile(rf"(?r)[.!?:]{_CLOSERS}$")
_ABBREVIATION = r"\b(?:\p{L}|Mrs?|Ms|Dr|Prof|St|Jr|Sr|No|Fig|Inc|Ltd|vs|cf|etc|approx)\."
_UNBREAKABLE = regex.compile(f"{LITERAL}|{MARKUP}")
_CELL_BORDER = regex.compile(r"(?<!\\)\||\t")
_SENTENCE_GAP = regex.compile(rf"(?<=[.!?\u2026](?<!{_ABBREVIATION}){_CLOSERS})\s+{LINE_PREFIX}")
_CLAUSE_GAP = regex.compile(r"(?<=[,;:]) +")
_WORD_GAP = regex.compile(r"(?<=\w) +(?=\w)")


@dataclass(frozen=True)
class _Line:
    start: int
    end: int
    prefix: str
    body: str
    hard_break: bool


def sentences_around(text: str, matches: Sequence[Span], *, unwrap: bool) -> list[Span]:
    """The sentences that hold the matches, in order. A match in a code block has none.

    A sentence runs over a line end if a match does, or, with `unwrap`, if the line looks wrapped.
    """
    matched = _marked(matches, len(text))
    sentences: list[Span] = []
    for block in _blocks(text):
        for start, end in _unwrapped(block, matched, unwrap):
            if any(matched[start:end]):
                pieces = _sentences(text[start:end], matched[start:end])
                sentences += [(start + left, start + right) for left, right in pieces]
    return [(start, end) for start, end in sentences if any(matched[start:end])]


def _marked(spans: Sequence[Span], size: int) -> bytearray:
    marks = bytearray(size)
    for start, end in spans:
        marks[start:end] = b"\1" * (end - start)
    return marks


def _blocks(text: str) -> Iterator[list[_Line]]:
    """Runs of prose lines."""
    block: list[_Line] = []
    fence = closing_tag = ""
    at = 0
    for line in lines_of(text):
        prefix = _PREFIX.findall(line)[0]
        body = line[len(prefix) :].rstrip()
        start, at = at + len(prefix), at + len(line)
        if not (fence or closing_tag) and (tag := _HTML_CODE.match(body)):
            closing_tag = f"</{tag[1].lower()}>"
        if fence:
            fence = "" if body.startswith(fence) and not body.strip(fence[0]) else fence
        elif closing_tag:
            closing_tag = "" if closing_tag in body.lower() else closing_tag
        elif opening := _FENCE.match(body):
            fence = opening[0]
        elif any(map(str.isalnum, body)) and not _LINK_TARGET.match(body):
            hard_break = line.rstrip("\r\n").endswith(("  ", "\\"))
            block.append(_Line(start, start + len(body), prefix, body, hard_break))
            continue
        yield block
        block = []
    yield block


def _unwrapped(block: list[_Line], matched: bytearray, unwrap: bool) -> list[Span]:
    if not block:
        return []
    width = max(_NARROWEST_WRAP, *(len(line.prefix + line.body) for line in block))
    wraps = [unwrap and _looks_wrapped(line, after, width) for line, after in pairwise(block)]
    spans = [(block[-1].start, block[-1].end)]
    # Full lines that lead to no full stop are a list of titles or captions, not one sentence.
    open_ended = not _ENDS_A_SENTENCE.search(block[-1].body)
    for line, wrap in zip(reversed(block[:-1]), reversed(wraps), strict=True):
        if matched[line.end] or (wrap and not open_ended):
            spans[-1] = (line.start, spans[-1][1])
        else:
            spans.append((line.start, line.end))
            open_ended = not _ENDS_A_SENTENCE.search(line.body)
    return spans[::-1]


def _looks_wrapped(line: _Line, after: _Line, width: int) -> bool:
    if line.hard_break or "#" in line.prefix or _MARKER.search(after.prefix):
        return False
    if _ENDS_A_SENTENCE.search(line.body) or _CELL_BORDER.search(line.body + after.body):
        return False
    return len(f"{line.prefix}{line.body} {after.body.split()[0]}") >= _FULL_LINE * width


def _sentences(text: str, matched: bytearray) -> Iterator[Span]:
    unbreakable = _marked([found.span() for found in _UNBREAKABLE.finditer(text)], len(text))

    def gaps(pattern: regex.Pattern[str], start: int, end: int) -> list[Span]:
        spans = (found.span() for found in pattern.finditer(text, start, end))
        return [span for span in spans if not (matched[span[0]] or unbreakable[span[0]])]

    def between(pattern: regex.Pattern[str], start: int, end: int) -> Iterator[Span]:
        edges = [start, *(edge for gap in gaps(pattern, start, end) for edge in gap), end]
        return zip(edges[::2], edges[1::2], strict=True)

    def shortened(start: int, end: int) -> Iterator[Span]:
        if len(text[start:end].split()) > _MOST_WORDS:
            margin = (end - start) // 5
            for pattern in (_CLAUSE_GAP, _WORD_GAP):
                if inner := gaps(pattern, start + margin, end - margin):
                    left, right = inner[len(inner) // 2]
                    yield from shortened(start, left)
                    yield from shortened(right, end)
                    return
        yield start, end

    for cell in between(_CELL_BORDER, 0, len(text)):
        for sentence in between(_SENTENCE_GAP, *cell):
            yield from shortened(*sentence)
