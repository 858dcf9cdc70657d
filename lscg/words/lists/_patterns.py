"""Spelling out regular expressions that hold only alternatives and optional parts."""

import re
import warnings
from collections.abc import Callable
from re import _parser  # type: ignore[attr-defined]  # The only way to a pattern's parsed form.
from typing import Any

MAX_SPELLINGS = 1_000

# Signs that no word or phrase carries. C++, a.m., f**k, what?, [sic] and \section have none.
_SYNTAX = re.compile(r"[\\?*+|\[^/]")
_PATTERN_SIGNS = re.compile(
    r"""\(\?[:=!<iP] | \w\\b$ | \\[wdsWDS](?:[+*?{]|$) | \w\.[*+] | ^\.[*+]\w | ^\^\w.*\$$
    | \([\w' -]*\|[\w' |-]*\) | \([\w' -]+\)\?\w | \w\(\w+\)\? | \][+*?{]
    | \[\w-\w | ^\[[A-Za-z]{2}\][-a-z] | [a-z][-\ ]\?[a-z] | ^[\w -]+\\\.\w*$
    | [a-z]\[[a-z -]{2,}\][a-z] | ^[a-z]{4,}\?[a-z]+$
    | ^\w[\w' -]+(?:\|\w[\w' -]+)+$""",
    re.VERBOSE,
)
_WILDCARD = re.compile(r"\*?[^\W\d]{4,}\*|\*[^\W\d]{3,}|[a-z]{1,3}\?[a-z]+")
_SLASHED = re.compile(r"/(.+)/[gimsu]*")
# Python takes these flags only at a pattern's start, and spells a named group otherwise.
_FLAGS_AND_NAMES = re.compile(r"\(\?-?i\)|(?<=\()\?<\w+>")
# Authors leave the dots of "e.g." and "etc." unescaped.
_ABBREVIATION = re.compile(r"(?:\w\.)+\w\.?|[\w ]+\.")
_PARTS = {
    "ANY": "'.'", "RANGE": "a range",
    **dict.fromkeys(("ASSERT", "ASSERT_NOT"), "a look-ahead or look-behind"),
    "MAX_REPEAT": "a repetition", "MIN_REPEAT": "a repetition", "CATEGORY": "a class such as \\w",
}  # fmt: skip


class UnsupportedPattern(Exception):
    """The message says which part cannot be spelled out."""


def is_pattern(text: str) -> bool:
    return bool(_SYNTAX.search(text) and _PATTERN_SIGNS.search(_unslashed(text.strip())))


def is_wildcard(text: str) -> bool:
    return ("*" in text or "?" in text) and bool(_WILDCARD.fullmatch(text))


def expand(pattern: str, case_sensitive: bool = False) -> list[str]:
    """List what the pattern matches, once for the spellings that a text need not tell apart."""
    pattern, key = _unslashed(pattern), str if case_sensitive else str.lower
    pattern = re.escape(pattern) if _ABBREVIATION.fullmatch(pattern) else pattern
    try:
        # Python only warns of [[:alpha:]], and reads it as something else.
        with warnings.catch_warnings(action="error"):
            spellings = _spellings(_parser.parse(_FLAGS_AND_NAMES.sub("", pattern)), key)
    except (re.error, FutureWarning, OverflowError, RecursionError) as error:
        raise UnsupportedPattern(f"it cannot be read ({error})") from None
    if distinct := _distinct([" ".join(text.split()) for text in spellings if text.strip()], key):
        return distinct
    raise UnsupportedPattern("it holds no word")


def _unslashed(pattern: str) -> str:
    slashed = _SLASHED.fullmatch(pattern)
    return slashed[1] if slashed else pattern


def _spellings(parts: Any, key: Callable[[str], str]) -> list[str]:
    spellings = [""]
    for kind, value in parts:
        endings = _distinct(_choices(str(kind), value, key), key)
        if len(spellings) * len(endings) > MAX_SPELLINGS:
            raise UnsupportedPattern(f"it has more than {MAX_SPELLINGS:,} spellings")
        spellings = [start + ending for start in spellings for ending in endings]
    return spellings


def _choices(kind: str, value: Any, key: Callable[[str], str]) -> list[str]:
    match kind, value:
        case "LITERAL", _:
            return [chr(value)]
        case "CATEGORY", _parser.CATEGORY_SPACE:
            return [" "]
        case "AT", _ if value is not _parser.AT_NON_BOUNDARY:
            return [""]
        case "SUBPATTERN", (*_, group):
            return _spellings(group, key)
        case "BRANCH", (_, alternatives):
            return [text for one in alternatives for text in _spellings(one, key)]
        case "IN", members:
            return [text for member in members for text in _spellings([member], key)]
        case "MAX_REPEAT" | "MIN_REPEAT", (least, most, part):
            if (once := _spellings(part, key)) == [" "] and most > 1:
                return once if least else [" ", ""]
            if most == 1:
                return once if least else ["", *once]
    part = _PARTS.get(kind, "a part of it")
    raise UnsupportedPattern(f"{part} goes beyond alternatives and optional parts")


def _distinct(texts: list[str], key: Callable[[str], str]) -> list[str]:
    first: dict[str, str] = {}
    for text in texts:
        first.setdefault(key(text), text)
    return list(first.values())
