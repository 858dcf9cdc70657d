"""Joining a stream's chunks into a whole reply, and cutting a whole reply into chunks."""

from collections.abc import Iterator
from io import StringIO
from typing import Any

from lscg.guard.upstream import WholeReply
from lscg.guard.wire import Json, objects, unreadable

METADATA = ("id", "object", "created", "model", "system_fingerprint", "service_tier")
LABELS = frozenset({"role", "id", "type", "format", "finish_reason"})
"""Fields that say what something is. Every other string may be a piece of the model's text."""
# Of a choice's other fields, the last value counts.
_PIECES = ("delta", "message", "logprobs")


class Assembly:
    def __init__(self) -> None:
        self._whole: Json | None = None
        self._fields: Json = {}
        self._choices: dict[int, Json] = {}

    def add(self, chunk: Json) -> None:
        if isinstance(chunk, WholeReply):
            self._whole = dict(chunk)
            return
        self._fields.update((name, value) for name, value in chunk.items() if value)
        for choice in chunk["choices"]:
            joined = self._choices.setdefault(choice.get("index") or 0, {"finish_reason": None})
            joined.update(
                (name, own) for name, own in choice.items() if own and name not in _PIECES
            )
            _join(joined, {"message": delta_of(choice), "logprobs": choice.get("logprobs")})

    def reply(self) -> Json:
        reply = self._whole or self._fields | {
            "object": "chat.completion",
            "choices": [_finished(own) | {"index": n} for n, own in sorted(self._choices.items())],
        }
        if not reply["choices"]:
            raise unreadable("a reply without choices")
        return reply


def delta_of(choice: Json) -> Json:
    """What a chunk adds to its choice's message. Some servers repeat the message beside it."""
    return _object(choice.get("delta", choice.get("message")))


def message_of(choice: Json) -> Json:
    return _object(choice.get("message", choice.get("delta")))


def _object(message: object) -> Json:
    if not isinstance(message, dict | None):
        raise unreadable("a message that is not an object")
    return message or {}


def with_parts_joined(parts: list[Any]) -> list[Any]:
    """Content in which no word is cut between two parts."""
    joined: Json = {}
    _join(joined, {"content": parts})
    return list(_finished(joined)["content"])


def chunk_of(source: Json, choices: list[Json]) -> Json:
    """A chunk with nothing of `source` but its metadata."""
    metadata = {name: source[name] for name in METADATA if name in source}
    return metadata | {"object": "chat.completion.chunk", "choices": choices}


def as_chunks(reply: Json, *, usage_apart: bool) -> Iterator[Json]:
    """Each choice's message and then its finish. The other fields go with the last finish."""
    rest = {name: own for name, own in reply.items() if name not in (*METADATA, "choices")}
    usage = rest.pop("usage", None) if usage_apart else None
    for number, choice in enumerate(reply["choices"], 1):
        delta = {name: own for name, own in message_of(choice).items() if own not in (None, "")}
        if calls := objects(delta.get("tool_calls")):
            delta["tool_calls"] = [call | {"index": index} for index, call in enumerate(calls)]
        if delta:
            yield chunk_of(
                reply, [{"index": choice["index"], "delta": delta, "finish_reason": None}]
            )
        finish: Json = {name: own for name, own in choice.items() if name != "message"} | {
            "delta": {}
        }
        yield chunk_of(reply, [finish]) | (rest if number == len(reply["choices"]) else {})
    if usage:
        yield chunk_of(reply, []) | {"usage": usage}


def _join(joined: Json, piece: Json) -> None:
    """Strings grow in buffers, since adding to a long string copies it."""
    for name, value in piece.items():
        before = joined.get(name)
        # Most servers send a tool's name once, some with every piece, and some in pieces.
        if name == "name" and isinstance(before, StringIO) and before.getvalue() == value:
            continue
        if name in LABELS or not isinstance(value, str | list | dict):
            if before is None or (value and not isinstance(before, StringIO | list | dict)):
                joined[name] = value
            continue
        if before is None:
            before = joined[name] = (
                StringIO(newline="") if isinstance(value, str) else type(value)()
            )
        # Some servers go back and forth between a string and a list of parts.
        if isinstance(before, StringIO) and isinstance(value, list):
            before = joined[name] = [{"type": "text", "text": before}] if before.tell() else []
        elif isinstance(before, list) and isinstance(value, str):
            value = [{"type": "text", "text": value}] if value else []
        match before, value:
            case StringIO(), str():
                before.write(value)
            case dict(), dict():
                _join(before, value)
            case list(), list():
                for item in value:
                    _join_item(before, item)
            case _:
                raise unreadable("a field that changes its type within a stream")


def _join_item(items: list[Any], item: object) -> None:
    if not isinstance(item, dict):
        items.append(item)
        return
    if (earlier := _continued_by(item, items)) is None:
        items.append(earlier := {})
    _join(earlier, item)


def _continued_by(item: Json, items: list[Any]) -> Json | None:
    """Without an `index`, only text and a call's arguments go on, and only from the last item."""
    function = item.get("function")
    is_nameless_call = isinstance(function, dict) and not function.get("name")
    if item.get("index") is None:
        goes_on = is_nameless_call or not item.keys().isdisjoint(("text", "thinking", "summary"))
        items = items[-1:] if goes_on else []
    for earlier in reversed(objects(items)):
        # Some servers give every piece of a call a new id, and others every call one index.
        labels = () if is_nameless_call else ("id", "type")
        if earlier.get("index") == item.get("index") and not any(
            item.get(name) and earlier.get(name) not in (None, item[name]) for name in labels
        ):
            return earlier
    return None


def _finished(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _finished(own) for name, own in value.items()}
    if isinstance(value, list):
        return list(map(_finished, value))
    return value.getvalue() if isinstance(value, StringIO) else value
