"""Spelling out regular expressions that hold only alternatives and optional parts."""

import re
from collections.abc import Callable

MAX_SPELLINGS = 1_000
_MAX_NESTING = 20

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

_GROUP_START = re.compile(r"\((?:\?(?:i?:|P?<\w+>))?")
_WITHOUT_EFFECT = re.compile(r"\(\?-?i\)|\\b|^\^|\$$")
_SPACES = re.compile(r"(?:\\s| )(\+|\*)?")
_CLASS = re.compile(r"\[((?:\\.|[^\]\\])+)\]")
_CLASS_MEMBER = re.compile(r"(\w)-(\w)|\\(.)|(.)")
_ABBREVIATION = re.compile(r"(?:\w\.)+\w\.?|[\w ]+\.")


class UnsupportedPattern(Exception):
    """The message says which part cannot be spelled out."""


def is_pattern(text: str) -> bool:
    return bool(_SYNTAX.search(text) and _PATTERN_SIGNS.search(_unslashed(text.strip())))


def is_wildcard(text: str) -> bool:
    return ("*" in text or "?" in text) and bool(_WILDCARD.fullmatch(text))


def expand(pattern: str, case_sensitive: bool = False) -> list[str]:
    """List what the pattern matches, once for the spellings that a text need not tell apart."""
    parser = _Parser(_unslashed(pattern), str if case_sensitive else str.lower)
    spellings = parser.alternatives(depth=0)
    if parser.position < len(parser.pattern):
        raise UnsupportedPattern("its brackets do not pair up")
    distinct: dict[str, str] = {}
    for spelling in spellings:
        if tidy := " ".join(spelling.split()):
            distinct.setdefault(parser.key(tidy), tidy)
    if not distinct:
        raise UnsupportedPattern("it holds no word")
    return list(distinct.values())


def _unslashed(pattern: str) -> str:
    slashed = _SLASHED.fullmatch(pattern)
    return slashed[1] if slashed else pattern


def _beyond(part: str) -> UnsupportedPattern:
    return UnsupportedPattern(f"{part} goes beyond alternatives and optional parts")


def _check_count(count: int) -> None:
    if count > MAX_SPELLINGS:
        raise UnsupportedPattern(f"it has more than {MAX_SPELLINGS:,} spellings")


class _Parser:
    def __init__(self, pattern: str, key: Callable[[str], str]) -> None:
        self.key = key
        self.pattern = pattern
        self.position = 0

    def alternatives(self, depth: int) -> list[str]:
        if depth > _MAX_NESTING:
            raise UnsupportedPattern("its groups are nested too deeply")
        spellings = self._sequence(depth)
        while self._skip("|"):
            spellings += self._sequence(depth)
            _check_count(len(spellings))
        return spellings

    def _sequence(self, depth: int) -> list[str]:
        spellings = [""]
        while self._next() not in ("", "|", ")"):
            endings = self._atom(depth)
            if self._skip("?") or self._skip("{0,1}"):
                endings = ["", *endings]
                self._skip("?")
            _check_count(len(spellings) * len(endings))
            spellings = [start + ending for start in spellings for ending in endings]
        return spellings

    def _atom(self, depth: int) -> list[str]:
        if self._take(_WITHOUT_EFFECT):
            return [""]
        if spaces := self._take(_SPACES):
            return [" ", ""] if spaces[1] == "*" else [" "]
        if self.pattern.startswith(("(?=", "(?!", "(?<=", "(?<!"), self.position):
            raise _beyond("a look-ahead or look-behind")
        if self._take(_GROUP_START):
            spellings = self.alternatives(depth + 1)
            if not self._skip(")"):
                raise UnsupportedPattern("its brackets do not pair up")
            return spellings
        if members := self._take(_CLASS):
            return _class_members(members[1], self.key)
        character = self._next()
        self.position += 1
        if character == "\\":
            self.position += 1
            return [_escaped(self.pattern[self.position - 1 : self.position])]
        # Authors leave the dots of "e.g." and "etc." unescaped.
        if character == "." and _ABBREVIATION.fullmatch(self.pattern):
            return ["."]
        if character in ".*+?{[^$":
            raise _beyond(f"'{character}'")
        return [character]

    def _next(self) -> str:
        return self.pattern[self.position : self.position + 1]

    def _skip(self, literal: str) -> bool:
        found = self.pattern.startswith(literal, self.position)
        self.position += len(literal) * found
        return found

    def _take(self, token: re.Pattern[str]) -> re.Match[str] | None:
        if match := token.match(self.pattern, self.position):
            self.position = match.end()
        return match


def _escaped(character: str) -> str:
    if character == "s":
        return " "
    if not character or character.isalnum():
        raise _beyond(f"'\\{character}'")
    return character


def _class_members(body: str, key: Callable[[str], str]) -> list[str]:
    if body.startswith(("^", "[:")):
        raise _beyond(f"'[{body}]'")
    members: dict[str, str] = {}
    for first, last, escaped, plain in _CLASS_MEMBER.findall(body):
        if first:
            raise _beyond(f"the range '{first}-{last}'")
        member = plain or _escaped(escaped)
        members.setdefault(key(member), member)
    return list(members.values())
