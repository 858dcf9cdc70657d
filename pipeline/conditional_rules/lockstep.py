"""An engine as the guard's upstream server, so that its replies are batched and stored."""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Sequence
from typing import TypeVar

from lscg.guard.upstream import Envelope, WholeReply
from lscg.guard.wire import Json
from lscg.llm.protocol import Engine, Reply, Request

Result = TypeVar("Result")


class Lockstep:
    """Answers once every unfinished call has asked. Each chat starts with a system message."""

    def __init__(self, engine: Engine, max_tokens: int) -> None:
        self._engine, self._max_tokens = engine, max_tokens
        self._waiting: list[tuple[Request, asyncio.Future[Reply]]] = []
        self._unfinished = 0

    async def gather(self, calls: Sequence[Awaitable[Result]]) -> list[Result]:
        async def counted(call: Awaitable[Result]) -> Result:
            result = await call
            self._unfinished -= 1
            self._answer_if_all_wait()
            return result

        self._unfinished = len(calls)
        return await asyncio.gather(*map(counted, calls))

    async def chat(self, request: Json, envelope: Envelope) -> AsyncGenerator[Json]:
        yield await self.complete(request["messages"])

    async def complete(self, messages: list[Json]) -> WholeReply:
        system, *earlier, prompt = (message["content"] for message in messages)
        turns = tuple(zip(earlier[::2], earlier[1::2], strict=True))
        request = Request(prompt, 0, self._max_tokens, examples=turns, system=system)
        future: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._waiting.append((request, future))
        self._answer_if_all_wait()
        reply = await future
        message = {"role": "assistant", "content": reply.text}
        return WholeReply(
            choices=[{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
            usage={"prompt_tokens": reply.prompt_tokens},
        )

    def _answer_if_all_wait(self) -> None:
        if self._waiting and len(self._waiting) == self._unfinished:
            waiting, self._waiting = self._waiting, []
            for position, reply in self._engine.generate([request for request, _ in waiting]):
                waiting[position][1].set_result(reply)
