"""A chat server that streams one reply at once, so that only what stands before it takes time."""

import json
import sys

from aiohttp import web

BANNED = "zeppelin"
WORDS = [f"{word} " for word in ("the old map shows a road along the river to town " * 6).split()][
    :64
]
WORDS[32] = f"{BANNED} "


def _event(delta: dict[str, str], finish_reason: str | None = None) -> bytes:
    chunk = {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": "loopback"}
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return f"data: {json.dumps(chunk | {'choices': [choice]})}\n\n".encode()


_EVENTS = [
    _event({"role": "assistant", "content": ""}),
    *(_event({"content": word}) for word in WORDS),
    _event({}, "stop"),
    b"data: [DONE]\n\n",
]


async def _chat(request: web.Request) -> web.StreamResponse:
    await request.read()
    response = web.StreamResponse(headers={"content-type": "text/event-stream"})
    await response.prepare(request)
    for event in _EVENTS:
        await response.write(event)
    return response


async def _health(request: web.Request) -> web.Response:
    return web.Response()


if __name__ == "__main__":
    app = web.Application()
    app.add_routes([web.post("/v1/chat/completions", _chat), web.get("/health", _health)])
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), access_log=None)
