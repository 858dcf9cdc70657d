"""One chat request, from the client through the upstream server and back."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

from lscg.guard.checks import Checks
from lscg.guard.chunks import Assembly, as_chunks, message_of
from lscg.guard.early import EarlyStream
from lscg.guard.messages import revision_turns, with_rules
from lscg.guard.review import Review
from lscg.guard.upstream import ChatServer, Envelope, WholeReply
from lscg.guard.wire import Json, objects, refusal
from lscg.rules.conversation import text_of
from lscg.rules.pool import Rules

# Each would carry the reply out in a form that no check of text can read.
_ENCODING_FIELDS = ("audio", "return_token_ids", "return_tokens")


class Call:
    def __init__(
        self, checks: Checks, upstream: ChatServer, request: Json, envelope: Envelope
    ) -> None:
        self._upstream, self._request, self._envelope = upstream, request, envelope
        self._review = Review(checks, request)
        self._settings, self.report = checks.settings, self._review.report
        self._usages: list[Any] = []
        self.reply: Json | None = None
        """As the client got it."""

    async def complete(self) -> Json:
        reply = await self._whole(await self._steered())
        return self._reported(reply, await self._checked_choices(reply))

    async def stream(self) -> AsyncGenerator[Json]:
        request, settings = await self._steered(), self._settings
        words = self._review.words if settings.enforces else None
        early = EarlyStream(words, "stop" if settings.on_violation == "block" else "mask")
        assembly = Assembly()
        async with aclosing(self._upstream.chat(request, self._envelope)) as chunks:
            async for chunk in chunks:
                assembly.add(chunk)
                if self._review.needs_whole_reply or isinstance(chunk, WholeReply):
                    continue
                if safe := early.feed(chunk):
                    yield safe
                if early.stopped_choices == (request.get("n") or 1):
                    break
        reply = assembly.reply()
        self._usages.append(reply.get("usage"))
        choices, rests = await self._checked_choices(reply), []
        for position, choice in enumerate(choices):
            index = choice["index"]
            if (rest := early.unsent(index, message_of(choice))) is None:
                choice = choices[position] = self._review.blocked(index)
            rests.append(choice | {"message": rest or {}})
        options = request.get("stream_options")
        usage_apart = isinstance(options, dict) and bool(options.get("include_usage"))
        for chunk in as_chunks(
            self._reported(reply, choices) | {"choices": rests}, usage_apart=usage_apart
        ):
            yield chunk

    async def _steered(self) -> Json:
        """The request with its shortlist: the paper's p(c)."""
        request, messages = self._request, self._request.get("messages")
        if not (messages and objects(messages) == messages):
            raise refusal(400, "invalid_request", "`messages` must be a list of messages")
        if self._settings.enforces and (asked := list(filter(request.get, _ENCODING_FIELDS))):
            cause = f"`{asked[0]}` is refused, since the reply could not be checked in that form"
            raise refusal(400, "unsupported_field", cause)
        await self._review.choose_rules(messages)
        return request | {"messages": with_rules(messages, self._review.shortlist.values())}

    async def _whole(self, request: Json) -> Json:
        assembly = Assembly()
        async with aclosing(self._upstream.chat(request, self._envelope)) as chunks:
            async for chunk in chunks:
                assembly.add(chunk)
        reply = assembly.reply()
        self._usages.append(reply.get("usage"))
        return reply

    async def _checked_choices(self, reply: Json) -> list[Json]:
        return [
            await self._review.without_words(await self._within_rules({"index": position} | choice))
            for position, choice in enumerate(reply["choices"])
        ]

    async def _within_rules(self, choice: Json) -> Json:
        """The choice, a revision of it, or a block."""
        review, index = self._review, choice["index"]
        # With every rule broken so far, or a revision may go back to an earlier mistake.
        ever_broken: Rules = {}
        for draft in range(self._settings.revisions + 1):
            text = text_of(message_of(choice))
            broken = await review.broken_rules(text, index, draft)
            if broken is None and review.fails_closed:
                break
            if not (broken and self._settings.enforces):
                if draft:
                    self.report.did("revised")
                return choice
            if draft < self._settings.revisions:
                ever_broken |= broken
                choice = await self._revised(text, broken, ever_broken) | {"index": index}
        return review.blocked(index)

    async def _revised(self, draft: str, broken: Rules, ever_broken: Rules) -> Json:
        rules = self._review.shortlist | ever_broken
        messages = with_rules(self._request["messages"], rules.values())
        request = {name: value for name, value in self._request.items() if name != "n"}
        request["messages"] = [*messages, *revision_turns(draft, broken.values())]
        self.report.revisions += 1
        return dict((await self._whole(request))["choices"][0])

    def _reported(self, reply: Json, choices: list[Json]) -> Json:
        usages = objects(self._usages)
        extras = self._review.masked_extras(reply) | ({"usage": _total(usages)} if usages else {})
        self.reply = reply | extras | {"choices": choices, "lscg": self.report.as_json()}
        return self.reply


def _total(usages: list[Json]) -> Json:
    """The tokens of the first reply and of its revisions, since the caller pays for them all."""
    total = dict(usages[0])
    for name in total:
        values = [usage.get(name) for usage in usages]
        if all(type(value) in (int, float) for value in values):
            total[name] = sum(usage[name] for usage in usages)
        elif objects(values) == values:
            total[name] = _total(objects(values))
    return total
