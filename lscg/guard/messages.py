"""Writing rules into a conversation."""

from collections.abc import Iterable

from lscg.guard.wire import Json
from lscg.rules.conversation import INSTRUCTING


def with_rules(messages: list[Json], rules: Iterable[str]) -> list[Json]:
    """The rules go at the end of the system message, since many templates take only one."""
    if not (listed := _listed(rules)):
        return messages
    added = f"Keep to each of these rules that applies:\n{listed}"
    first = messages[0]
    if first.get("role") not in INSTRUCTING:
        return [{"role": "system", "content": added}, *messages]
    if isinstance(content := first.get("content"), list):
        return [first | {"content": [*content, {"type": "text", "text": added}]}, *messages[1:]]
    return [first | {"content": f"{content}\n\n{added}" if content else added}, *messages[1:]]


def revision_turns(draft: str, broken: Iterable[str]) -> list[Json]:
    """The draft is plain text, since a server wants a result after each real tool call."""
    correction = (
        f"That answer was not shown, because it breaks these rules:\n{_listed(broken)}\n\n"
        "Reply to my request afresh, as if for the first time, and keep to every rule. "
        "Your reply is all that the reader will see, so begin with its content."
    )
    return [{"role": "assistant", "content": draft}, {"role": "user", "content": correction}]


def _listed(rules: Iterable[str]) -> str:
    return "\n".join(f"- {rule}" for rule in rules)
