"""The turns of a conversation in OpenAI's format."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from lscg.errors import LscgError
from lscg.rules.question import Turn
from lscg.rules.wording import encodable

ASSISTANT = "assistant"
INSTRUCTING = ("system", "developer")
_BLOCK = 50


def turns_of(messages: Iterable[Mapping[str, Any]]) -> tuple[Turn, ...]:
    turns = []
    for index, message in enumerate(messages):
        if not (isinstance(message, Mapping) and isinstance(role := message.get("role"), str)):
            raise LscgError(f"message {index} is not an object with a `role`")
        if not isinstance(message.get("content"), str | list | None):
            raise LscgError(f"the `content` of message {index} is neither text nor a list of parts")
        turns.append(Turn(encodable(" ".join(role.lower().split())), encodable(text_of(message))))
    return tuple(turns)


def recent(turns: Sequence[Turn], end: int) -> tuple[Turn, ...]:
    """More of the turns before `end` than a judge reads. Neighbours mostly get the same start."""
    return tuple(turns[max(0, end // _BLOCK - 1) * _BLOCK : end])


def text_of(message: Mapping[str, Any]) -> str:
    """Its content, and then each tool call on a line. Thoughts and images are left out."""
    content = message.get("content")
    parts = content if isinstance(content, list) else [content]
    texts = [
        own.get("text") or own.get("refusal") if isinstance(own, Mapping) else own for own in parts
    ]
    calls = message.get("tool_calls")
    for call in [*(calls if isinstance(calls, list) else ()), message.get("function_call")]:
        if isinstance(call, Mapping):
            texts.append(_call_as_text(call))
    texts.append(message.get("refusal"))
    return "\n".join(text for text in texts if isinstance(text, str) and text)


def _call_as_text(call: Mapping[str, Any]) -> str:
    inner = call.get("function") or call.get("custom")
    own = inner if isinstance(inner, Mapping) else call
    return f"{own.get('name')}({own.get('arguments') or own.get('input') or ''})"
