"""A scripted chat server, and the real proxy in front of it."""

import json
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

from lscg.guard.upstream import WholeReply
from tests.support import Handler, serving

ASK = {"model": "tiny", "messages": [{"role": "user", "content": "Hello"}]}
BLOT = "\N{FULL BLOCK}"


def chunk(delta=None, finish=None, index=0, **more):
    choice = {"index": index, "delta": delta or {}, "finish_reason": finish, **more}
    head = {"id": "c1", "object": "chat.completion.chunk", "created": 1, "model": "tiny"}
    return head | {"choices": [choice]}


def streamed(*pieces, field="content"):
    return [
        chunk({"role": "assistant"}),
        *(chunk({field: p}) for p in pieces),
        chunk(finish="stop"),
    ]


def whole(*messages, **more):
    choices = [
        {"index": index, "message": {"role": "assistant", **own}, "finish_reason": "stop"}
        for index, own in enumerate({"content": m} if isinstance(m, str) else m for m in messages)
    ]
    head = {"id": "c1", "object": "chat.completion", "created": 1, "model": "tiny"}
    return head | {"choices": choices, **more}


def call(arguments, name="note"):
    return {"id": "t1", "type": "function", "function": {"name": name, "arguments": arguments}}


class Scripted:
    """Answers each request with the next reply: a whole one, or a list of chunks."""

    def __init__(self, *replies):
        self.replies, self.requests, self.sent = iter(replies), [], 0

    async def chat(self, request, envelope):
        self.requests.append(request)
        reply = next(self.replies)
        for own in [WholeReply(reply)] if isinstance(reply, dict) else reply:
            self.sent += 1
            yield own


def events(chunks, end=b"data: [DONE]\n\n"):
    return b"".join(b"data: %b\n\n" % json.dumps(own).encode() for own in chunks) + end


def start_stream(handler, content_type="text/event-stream"):
    handler.send_response(200)
    handler.send_header("Content-Type", content_type)
    handler.end_headers()


def answer(handler, reply):
    if isinstance(reply, dict):
        return handler.send(200, reply, **{"Content-Type": "application/json"})
    start_stream(handler)
    return handler.wfile.write(reply if isinstance(reply, bytes) else events(reply))


@contextmanager
def upstream():
    """Set `.reply` to a reply, to a stream's bytes, or to a function of the handler."""
    server = SimpleNamespace(reply=None, seen=[])

    class Chat(Handler):
        def do_GET(self):
            server.seen.append(SimpleNamespace(path=self.path, headers=self.headers, body=None))
            self.send(200, {"object": "list", "data": [{"id": "tiny", "object": "model"}]})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.seen.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
            server.reply(self) if callable(server.reply) else answer(self, server.reply)

    with serving(Chat) as server.url:
        yield server


@contextmanager
def guard_process(*flags):
    command = [sys.executable, "-m", "lscg", "guard", "--port", "0", *map(str, flags)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            assert "guarding at" in line, line + process.stderr.read()
            yield line.split()[-1].removesuffix("/v1")
        finally:
            process.terminate()
        assert "Traceback" not in process.stderr.read()
