"""Cutting a run of prose into the sentences that a model is asked about."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import regex

from lscg.documents.prose import Kind, Prose

Span = tuple[int, int]

# Small models lose their place in more than this, and the meaning check reads no more.
_MOST_WORDS = 50
_MOST_CHARACTERS = 1000
# A wrapped line, with the next one's first word, reaches this much of its paragraph's width.
_FULL_LINE = 0.7
_NARROWEST_WRAP = 30

_CLOSERS = r"""[\p{Pe}\p{Pf}"'*_\xa6]{0,9}+"""
_ENDS_A_SENTENCE = regex.compile(rf"(?r)[.!?:]{_CLOSERS}$")
_ABBREVIATION = r"\b(?:\p{L}|Mrs?|Ms|Dr|Prof|St|Jr|Sr|No|Fig|Inc|Ltd|vs|cf|etc|approx)\."
_LINE = regex.compile(r"\S(?:[^\n]*\S)?")
_WORD = regex.compile(r"\w+")
_CELL_BORDER = regex.compile(r"[|\t]")
_SENTENCE_GAP = regex.compile(rf"(?<=[.!?\u2026](?<!{_ABBREVIATION}){_CLOSERS})\s+")
# From the best place to cut a long sentence to the worst.
_INNER_GAPS = [
    regex.compile(gap) for gap in (r"(?<=[,;:]) +", r"(?<=\w) +(?=\w)", r"(?<=\W)(?=\w)")
]


def sentences_around(prose: Prose, matches: Sequence[Span], *, unwrap: bool) -> Iterator[Span]:
    """The sentences that hold the matches, in order.

    A sentence runs over a line end if a match does, or, with `unwrap`, if the line looks wrapped.
    """
    text = prose.text
    matched = bytearray(len(text) + 1)
    for start, end in matches:
        matched[start:end] = b"\1" * (end - start)

    def gaps(pattern: regex.Pattern[str], start: int, end: int) -> list[Span]:
        spans = (found.span() for found in pattern.finditer(text, start, end))
        return [(a, b) for a, b in spans if not (matched[a] and (b > a or matched[a - 1]))]

    def between(pattern: regex.Pattern[str], start: int, end: int) -> Iterator[Span]:
        edges = [start, *(edge for gap in gaps(pattern, start, end) for edge in gap), end]
        return zip(edges[::2], edges[1::2], strict=True)

    def shortened(start: int, end: int) -> Iterator[Span]:
        if matched.find(1, start, end) < 0:
            return
        if end - start > _MOST_CHARACTERS or len(_WORD.findall(text, start, end)) > _MOST_WORDS:
            # Only the middle is searched, so that a long line is halved in linear time.
            reach = min(_MOST_CHARACTERS, (end - start) * 3 // 10)
            middle = (start + end) // 2
            places = [(gap, middle - reach, middle + reach) for gap in _INNER_GAPS]
            for place in [*places, (_INNER_GAPS[-1], start + 1, end)]:
                if inner := gaps(*place):
                    left, right = inner[len(inner) // 2]
                    yield from shortened(start, left)
                    yield from shortened(right, end)
                    return
        yield start, end

    for line in _unwrapped(text, matched, unwrap):
        if matched.find(1, *line) >= 0:
            for cell in between(_CELL_BORDER, *line):
                for sentence in between(_SENTENCE_GAP, *cell):
                    yield from shortened(*sentence)


def cut_at_markup(prose: Prose, sentence: Span, cuts: Sequence[int]) -> Iterator[Span]:
    """The sentence's parts on either side of the markup and spaces around each cut."""
    start, end = sentence
    for cut in cuts:
        left = right = cut
        while left > start and _is_gap(prose, left - 1):
            left -= 1
        while right < end and _is_gap(prose, right):
            right += 1
        if left > start:
            yield start, left
        start = max(start, right)
    if start < end:
        yield start, end


def _is_gap(prose: Prose, position: int) -> bool:
    return prose.text[position].isspace() or prose.kind_at(position) is Kind.MARKUP


def _unwrapped(text: str, matched: bytearray, unwrap: bool) -> list[Span]:
    lines = list(_LINE.finditer(text))
    width = max(_NARROWEST_WRAP, *(len(line[0]) for line in lines))
    wraps = [unwrap and _looks_wrapped(line[0], after[0], width) for line, after in pairwise(lines)]
    spans = [lines[-1].span()]
    # Full lines that lead to no full stop are a list of titles or captions, not one sentence.
    open_ended = not _ENDS_A_SENTENCE.search(lines[-1][0])
    for line, wrap in zip(reversed(lines[:-1]), reversed(wraps), strict=True):
        if matched[line.end()] or (wrap and not open_ended):
            spans[-1] = (line.start(), spans[-1][1])
        else:
            spans.append(line.span())
            open_ended = not _ENDS_A_SENTENCE.search(line[0])
    return spans[::-1]


def _looks_wrapped(line: str, after: str, width: int) -> bool:
    if _ENDS_A_SENTENCE.search(line) or _CELL_BORDER.search(line + after):
        return False
    return len(f"{line} {after.split(maxsplit=1)[0]}") >= _FULL_LINE * width
