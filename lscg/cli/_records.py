"""Checking one column of CSV, or one field of JSON Lines. Positions still point into the file."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from lscg.cli._findings import Finding, Locator
from lscg.errors import LscgError
from lscg.words.wordlist import WordList

MAX_RECORD_LENGTH = 10_000_000

_LINE = re.compile(r"[^\r\n]*+(?:\n|\r\n|\r(?=.))", re.DOTALL)
_LINE_END = re.compile(r"\r\n?|\n")


class Record(NamedTuple):
    """One or more whole lines of the file."""

    raw: str
    offset: int
    line: int


Value = tuple[str, Callable[[], Sequence[int]]]
"""A text in a record, and a way to learn where each character starts there, and the last ends."""


Texts = list[tuple[int, str]]
"""Texts with their line numbers, gathered for rules in the same pass, since a pipe has only one."""


def lines_of(chunks: Iterable[str], name: str, whole: re.Pattern[str] = _LINE) -> Iterator[Record]:
    """`whole` matches a line, or the lines that belong together."""
    rest, offset, number = "", 0, 1
    for chunk in chunks:
        rest, done = rest + chunk, 0
        while (line := whole.match(rest, done)) and len(line[0]) <= MAX_RECORD_LENGTH:
            yield Record(line[0], offset + done, number)
            done, number = line.end(), number + len(_LINE_END.findall(line[0]))
        rest, offset = rest[done:], offset + done
        if len(rest) > MAX_RECORD_LENGTH:
            raise _too_long(name, number)
    if rest:
        yield Record(rest, offset, number)


def _too_long(name: str, line: int) -> LscgError:
    return LscgError(
        f"{name}:{line}: a record may have at most {MAX_RECORD_LENGTH:,} characters; "
        "words alone, without --column and --field, have no limit"
    )


def findings_in(
    words: WordList | None, record: Record, values: Iterable[Value], texts: Texts | None
) -> Iterator[Finding]:
    locator = Locator(record.raw, offset=record.offset, line=record.line)
    for text, find_positions in values:
        if texts is not None:
            texts.append((record.line, text))
        if words and (matches := words.find(text)):
            at = find_positions()
            for match in matches:
                start, end = record.offset + at[match.start], record.offset + at[match.end]
                yield locator.place(match._replace(start=start, end=end))
