"""Finding and masking banned words in one of a reply's texts, which may be JSON or hold some."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Set
from typing import Literal

from lscg.documents.unhiding import all_matches
from lscg.words.entry import Match
from lscg.words.masking import MASK, masked
from lscg.words.wordlist import WordList

_SCALAR_ITEM = r"\[\s{0,40}+(?:true|false|null|-?\d[\d.eE+-]{0,40}+),"
JSON_OPENING = re.compile(
    rf'(?:\[\s{{0,40}}+){{0,8}}(?:[{{\[]\s{{0,40}}+"|{_SCALAR_ITEM})'
    r"|\A\s{0,40}+\[\s{0,40}+[-\d]"
)
LONGEST_OPENING = 500
_STRING_OR_NUMBER = re.compile(r'"(?P<string>(?:[^"\\]|\\.)*+)"(?P<colon>\s*+:)?|-?\d[\d.eE+-]*+')

_Kind = Literal["prose", "json", "broken json"]


def is_valid_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def masked_text(
    text: str, words: WordList, *, is_json: bool, declared: Set[str]
) -> tuple[str, list[Match]]:
    """The text masked, and its matches. Valid JSON stays valid, and keeps its `declared` keys."""
    parts, matches = [], list[Match]()
    for start, end, kind in _stretches(text, is_json):
        part, found = _masked(text[start:end], kind, words, declared)
        parts.append(part)
        matches += _moved(found, start)
    return "".join(parts), matches


def _stretches(text: str, is_json: bool) -> Iterator[tuple[int, int, _Kind]]:
    """JSON may stand in a fence, or after a thought. An escape there must hide no word."""
    if is_json:
        yield 0, len(text), "json" if is_valid_json(text) else "broken json"
        return
    done = 0
    while opening := JSON_OPENING.search(text, done):
        yield done, opening.start(), "prose"
        try:
            _, done = json.JSONDecoder().raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            yield opening.start(), len(text), "broken json"
            return
        yield opening.start(), done, "json"
    yield done, len(text), "prose"


def _masked(text: str, kind: _Kind, words: WordList, declared: Set[str]) -> tuple[str, list[Match]]:
    matches = all_matches(text, words, is_json=kind != "prose")
    if kind == "json":
        return _masked_json(text, words, declared) if matches else (text, [])
    if kind == "broken json":
        # Nothing can parse it, so a reader may well see the escapes as they stand.
        both = {match[:2]: match for match in (*words.find(text), *matches)}
        matches = [both[span] for span in sorted(both)]
    return masked(text, (match[:2] for match in matches), MASK), matches


def _masked_json(text: str, words: WordList, declared: Set[str]) -> tuple[str, list[Match]]:
    matches: list[Match] = []
    masked_keys: dict[str, dict[str, int]] = defaultdict(dict)

    def mask(token: re.Match[str]) -> str:
        group = 0 if token["string"] is None else "string"
        if token["colon"] and json.loads(f'"{token[group]}"') in declared:
            return token[0]
        if not (found := all_matches(token[group], words, is_json=True)):
            return token[0]
        matches.extend(_moved(found, token.start(group)))
        clean = masked(token[group], (own[:2] for own in found), MASK)
        if token["colon"]:
            # Of two equal keys, a parser would drop one with its value.
            alike = masked_keys[clean]
            clean += "_" * alike.setdefault(token[group], len(alike))
        # A masked number becomes a string.
        return f'"{clean}"{token["colon"] or ""}'

    return _STRING_OR_NUMBER.sub(mask, text), matches


def _moved(matches: list[Match], by: int) -> list[Match]:
    return [own._replace(start=own.start + by, end=own.end + by) for own in matches]
