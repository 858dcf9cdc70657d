"""LiteLLM's generic guardrail API: the gateway calls the model, and asks before and after."""

import re

from lscg.guard.early import EarlyText
from lscg.guard.messages import with_rules
from lscg.guard.review import Review
from lscg.guard.wire import Json, objects, refusal
from lscg.llm.protocol import REFUSED
from lscg.rules.conversation import text_of

ROUTE = "/beta/litellm_basic_guardrail_api"

# An older gateway ignores the tool calls in our answer, and sends on the model's own.
_TAKES_TOOL_CALLS_FROM = (1, 112, 2)
_UNCHANGED, _CHANGED = {"action": "NONE"}, {"action": "GUARDRAIL_INTERVENED"}


async def answer(asked: Json, review: Review) -> Json:
    texts, calls = asked.get("texts") or [], asked.get("tool_calls") or []
    are_texts = isinstance(texts, list) and all(isinstance(text, str) for text in texts)
    if not (are_texts and objects(calls) == calls):
        raise refusal(400, "invalid_request", "`texts` must list strings, and `tool_calls` objects")
    messages = objects(asked.get("structured_messages"))
    match asked.get("input_type"):
        case "request":
            return await _about_a_request(messages, review)
        case "response":
            verdict = await _about_a_reply(messages, texts, calls, review)
            if verdict.get("tool_calls", calls) != calls and _ignores_tool_calls(asked):
                return _blocked(review, "a tool call holds a banned word")
            return verdict
    raise refusal(400, "invalid_request", "`input_type` must be request or response")


def _ignores_tool_calls(asked: Json) -> bool:
    """A gateway's "unknown" counts as old. A caller that names no version keeps to today's API."""
    version = asked.get("litellm_version")
    numbers = tuple(map(int, re.findall(r"\d{1,9}", str(version))[:3]))
    return version is not None and numbers < _TAKES_TOOL_CALLS_FROM


async def _about_a_request(messages: list[Json], review: Review) -> Json:
    """Users may write any word. Their request only gains its rules."""
    await review.choose_rules(messages)
    if not review.shortlist:
        return _UNCHANGED
    return _CHANGED | {"structured_messages": with_rules(messages, review.shortlist.values())}


async def _about_a_reply(
    messages: list[Json], texts: list[str], calls: list[Json], review: Review
) -> Json:
    """The gateway has no way to ask for a revision, so a broken rule blocks at once."""
    await review.choose_rules(messages)
    replies: list[Json] = [*({"content": text} for text in texts), {"tool_calls": calls}]
    checked = []
    for index, reply in enumerate(replies):
        broken = await review.broken_rules(text_of(reply), index)
        if broken is None and review.fails_closed:
            return _blocked(review, "its rules could not be checked")
        if broken and review.settings.enforces:
            return _blocked(review, f"it breaks rule {next(iter(broken)).id}")
        choice = await review.without_words({"index": index, "message": reply})
        if choice.get("finish_reason") == REFUSED:
            return _blocked(review, "it holds a banned word")
        checked.append(choice["message"])
    held = {"stream_holdback_chars": [_held_back(text, review) for text in texts]}
    if checked == replies:
        return _UNCHANGED | held
    *contents, new_calls = checked
    new = {"texts": [own["content"] for own in contents], "tool_calls": new_calls["tool_calls"]}
    return _CHANGED | held | {name: value for name, value in new.items() if value}


def _held_back(text: str, review: Review) -> int:
    """How much of a text's end may still change, should the text be a stream's so far."""
    if review.needs_whole_reply:
        # A rewrite may be longer than its source.
        return 2**31 - 1
    words = review.words if review.settings.enforces else None
    return len(text) - len(EarlyText(words, "mask").feed(text))


def _blocked(review: Review, cause: str) -> Json:
    review.report.did("blocked")
    return {"action": "BLOCKED", "blocked_reason": f"lscg guard blocked the reply: {cause}"}
