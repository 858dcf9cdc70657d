"""`lscg check --field`."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial

from lscg.cli._console import notify
from lscg.cli._findings import Finding
from lscg.cli._records import Texts, Value, findings_in, lines_of
from lscg.documents.unhiding import json_offsets
from lscg.errors import LscgError
from lscg.words.wordlist import WordList

_TOKEN = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?|[{}]')


def findings_in_field(
    words: WordList | None, chunks: Iterable[str], name: str, field: str, texts: Texts | None = None
) -> Iterator[Finding | LscgError]:
    with_field = without = first_without = 0
    for record in lines_of(chunks, name):
        if not record.raw.strip():
            continue
        try:
            json.loads(record.raw, strict=False, parse_int=str)
        except (ValueError, RecursionError) as error:
            problem = error.msg if isinstance(error, json.JSONDecodeError) else "nested too deeply"
            if not with_field + without:
                raise LscgError(f"{name}:{record.line}: not JSON Lines: {problem}") from None
            yield LscgError(f"{name}:{record.line}: not JSON, so not checked: {problem}")
            continue
        present, values = _texts_under(record.raw, field)
        with_field, without = with_field + present, without + (not present)
        first_without = first_without or (0 if present else record.line)
        yield from findings_in(words, record, values, texts)
    if without and not with_field:
        raise LscgError(f"no line of {name} has the field {field!r}")
    if without:
        notify(f"warning: {name}: {without:,} without {field!r}, first on line {first_without}")


def _texts_under(line: str, field: str) -> tuple[bool, list[Value]]:
    """Whether valid JSON has the field, and every string in it. Arrays add nothing to a path."""
    keys: list[str] = []
    present = False
    values: list[Value] = []
    for token in _TOKEN.finditer(line):
        if token[0] == "{":
            keys.append("")
        elif token[0] == "}":
            keys.pop()
        elif token[2]:
            keys[-1] = json.loads(token[1], strict=False)
            present = present or _is_within(keys, field)
        elif _is_within(keys, field):
            positions = partial(json_offsets, token[1][1:-1], token.start() + 1)
            values.append((json.loads(token[1], strict=False), positions))
    return present, values


def _is_within(keys: list[str], field: str) -> bool:
    return f"{'.'.join(keys)}.".startswith(f"{field}.")
