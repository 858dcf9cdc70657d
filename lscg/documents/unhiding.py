"""Text in which no terminal colour or JSON escape hides a word, at the offsets of the source."""

import json
import re
from collections.abc import Iterable, Iterator

from lscg.documents.literals import COLOUR
from lscg.words.wordlist import Match, WordList

_SURROGATE_PAIR = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
JSON_ESCAPE = _SURROGATE_PAIR + r"|\\u[0-9a-fA-F]{4}|\\[\"\\/bfnrt]"
# These keep the length, since the matcher reads through invisible characters.
_FOR_COLOUR, _REST_OF_ESCAPE = "\N{INVISIBLE SEPARATOR}", "\N{INVISIBLE PLUS}"

_IN_TEXT = re.compile(COLOUR)
_IN_JSON = re.compile(rf"{COLOUR}|\\u001[bB]\[[0-9;:]{{0,40}}+[A-Za-z]|({JSON_ESCAPE})")
_OPENS_JSON = re.compile(r'\s*+(?:\[\s*+)*+(?:\{\s*+"|(?<=[\[\s])")')
_LONGEST = 64


def looks_like_json(text: str) -> bool:
    return bool(_OPENS_JSON.match(text))


def all_matches(text: str, words: WordList, *, is_json: bool) -> list[Match]:
    """Those in prose, code and markup alike."""
    text = unhidden(text, is_json=is_json)
    return [restored(match, text[match.end : match.end + _LONGEST]) for match in words.find(text)]


def unhidden(text: str, *, is_json: bool) -> str:
    if "\x1b" not in text and not (is_json and "\\" in text):
        return text
    return (_IN_JSON if is_json else _IN_TEXT).sub(_plain, text)


def cut_between_escapes(chunks: Iterable[str]) -> Iterator[str]:
    """The same text, in chunks that each hold their escapes whole."""
    rest = ""
    for chunk in chunks:
        text = rest + chunk
        # No escape holds white space, so a whole line from a pipe never waits.
        tail = re.search(r"[\x1b\\]\S*+\Z", text[-_LONGEST:])
        cut = len(text) - len(tail[0]) if tail else len(text)
        for found in _IN_JSON.finditer(text) if tail else ():
            if found.start() < cut < found.end():
                cut = found.start()
        rest = text[cut:]
        yield text[:cut]
    yield rest


def restored(match: Match, after: str) -> Match:
    """A match in unhidden text, without the filling and to its real end. `after` follows it."""
    rest = len(after) - len(after.lstrip(_REST_OF_ESCAPE))
    return match._replace(end=match.end + rest, text=without_filling(match.text))


def without_filling(text: str) -> str:
    return (
        text.replace(_FOR_COLOUR, "")
        .replace(f"\x85{_REST_OF_ESCAPE}", "\n")
        .replace(_REST_OF_ESCAPE, "")
    )


def _plain(found: re.Match[str]) -> str:
    if found.lastindex:
        # An escaped line end starts no line of the file.
        character: str = json.loads(f'"{found[1]}"').replace("\r", " ").replace("\n", "\x85")
        return character.ljust(len(found[0]), _REST_OF_ESCAPE)
    return _FOR_COLOUR * len(found[0])


def json_offsets(raw: str, start: int) -> list[int]:
    """Where each character of a JSON string's content starts, and where the last one ends."""
    characters = re.finditer(f"{JSON_ESCAPE}|.", raw, re.DOTALL)
    return [*(start + character.start() for character in characters), start + len(raw)]
