"""Every field of a reply through which the model's text can leave, known to us or not."""

import json
import re
from collections.abc import Callable, Iterator, Set
from typing import Any

from lscg.guard.chunks import LABELS, with_parts_joined
from lscg.guard.wire import Json, objects
from lscg.words.wordlist import WordList

Change = Callable[[str, str, bool], str]
"""From a text's path, the text, and whether it is JSON, to the text that takes its place."""

_SERVERS_OWN = ("content_filter_results", "prompt_filter_results", "native_finish_reason")
# In these the model wrote the keys too.
_PARSED = ("arguments", "input", "parsed")
# A signed or encrypted thought must go back to its server byte for byte.
_SEALED_FIELDS = ("signature", "data", "encrypted_content")
_SEALED = re.compile(r"[A-Za-z0-9+/=_-]{40,}")
_ALTERNATIVES_CONTEXT = 60


def declared_names(request: Json) -> frozenset[str]:
    """The names of the request's tools and of their parameters: the application's own words."""
    return frozenset(
        _names([request.get(own) for own in ("tools", "functions", "response_format")])
    )


def changed(value: Any, change: Change, declared: Set[str], path: str = "") -> Any:
    """A copy with each text changed."""
    name = path.rpartition(".")[2]
    if name in _SERVERS_OWN:
        return value
    if name in _PARSED and isinstance(value, dict | list):
        return json.loads(change(path, json.dumps(value), True))
    if isinstance(value, dict):
        prefix = f"{path}." if path else ""
        return {key: changed(own, change, declared, prefix + key) for key, own in value.items()}
    if isinstance(value, list):
        items = with_parts_joined(value) if name in ("content", "thinking") else value
        return [changed(own, change, declared, f"{path}.{n}") for n, own in enumerate(items)]
    if not isinstance(value, str) or name in LABELS or (name == "name" and value in declared):
        return value
    if name.endswith(_SEALED_FIELDS) and _SEALED.fullmatch(value):
        return value
    return change(path, value, name == "arguments")


def safe_logprobs(logprobs: object, words: WordList) -> Json | None:
    """Without the alternatives that are banned. None if the tokens themselves spell a match."""
    if not isinstance(logprobs, dict):
        return None
    safe: Json = {}
    for name, tokens in logprobs.items():
        if objects(tokens) != (tokens or []) or _spell_a_match(tokens or [], words):
            return None
        safe[name] = tokens and list(_with_safe_alternatives(tokens, words))
    return safe


def _with_safe_alternatives(tokens: list[Json], words: WordList) -> Iterator[Json]:
    before = ""
    for token in tokens:
        if alternatives := objects(token.get("top_logprobs")):
            safe = [
                own
                for own in alternatives
                if own.get("token") == token.get("token")
                or not any(_ends_in_a_match(before, text, words) for text in _spellings([own]))
            ]
            token = token | {"top_logprobs": safe}
        yield token
        before = (before + str(token.get("token")))[-_ALTERNATIVES_CONTEXT:]


def _ends_in_a_match(before: str, text: str, words: WordList) -> bool:
    """Alone, or as the end of what came before."""
    return bool(words.find(text)) or any(m.end > len(before) for m in words.find(before + text))


def _spell_a_match(tokens: list[Json], words: WordList) -> bool:
    return any(map(words.find, _spellings(tokens)))


def _spellings(tokens: list[Json]) -> set[str]:
    """By their texts and by their bytes, which differ where a token is half a character."""
    content = b"".join(bytes(token.get("bytes") or ()) for token in tokens)
    return {"".join(str(token.get("token")) for token in tokens), content.decode(errors="replace")}


def _names(schema: object) -> Iterator[str]:
    if isinstance(schema, dict):
        if isinstance(name := schema.get("name"), str):
            yield name
        if isinstance(properties := schema.get("properties"), dict):
            yield from properties
        schema = list(schema.values())
    for own in schema if isinstance(schema, list) else ():
        yield from _names(own)
