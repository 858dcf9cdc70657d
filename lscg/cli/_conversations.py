"""`lscg check --conversations`."""

import json
from collections.abc import Callable, Iterator

from lscg.cli._console import notify
from lscg.cli._records import Texts
from lscg.errors import LscgError
from lscg.rules.cases import Subject, replies_in
from lscg.rules.conversation import turns_of
from lscg.rules.question import Turn


def replies_under(
    lines: Texts, name: str, on_error: Callable[[LscgError], None]
) -> Iterator[tuple[int, int, Subject]]:
    """Each assistant turn, with its line and index. A bad line is reported, and the rest read."""
    filled = [(line, text) for line, text in lines if text.strip()]
    if filled and filled[0][1].strip() in ("{", "["):
        on_error(LscgError(f"{name} is not JSON Lines: each conversation must be on one line"))
        return
    for line, text in filled:
        try:
            replies = replies_in(_turns(text))
        except LscgError as error:
            on_error(LscgError(f"{name}:{line}: not checked: {error}"))
        else:
            if not replies:
                notify(f"warning: {name}:{line}: no message has the role `assistant`")
            yield from ((line, index, subject) for index, subject in replies.items())


def _turns(line: str) -> tuple[Turn, ...]:
    try:
        conversation = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        problem = error.msg if isinstance(error, json.JSONDecodeError) else "too large or deep"
        raise LscgError(f"not JSON: {problem}") from None
    messages = conversation.get("messages") if isinstance(conversation, dict) else conversation
    if not isinstance(messages, list):
        raise LscgError('a conversation is {"messages": [...]}')
    return turns_of(messages)
