"""Fakes for quick unit tests and for injecting faults."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import openpyxl
from ruamel.yaml import YAML

from lscg.llm.protocol import Reply
from lscg.seeding import generator_for

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests/fixtures"


def reply(text, finish_reason="stop"):
    return Reply(text, finish_reason, prompt_tokens=10, completion_tokens=2, latency_s=0.5)


class ScriptedEngine:
    """Answers by a function of the request, last request first, as no engine promises order."""

    def __init__(self, answer, context_window=512):
        self.answer = answer
        self.context_window = context_window
        self.requests = []

    def generate(self, requests):
        for position, request in reversed(list(enumerate(requests))):
            answer = self.answer(request)
            self.requests.append(request)
            yield position, reply(answer) if isinstance(answer, str) else answer


class BagOfWordsEncoder:
    name = "bag-of-words"

    def encode(self, texts):
        sums = np.array(
            [sum(generator_for(word).normal(size=64) for word in text.split()) for text in texts]
        )
        return (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float32)


class Handler(BaseHTTPRequestHandler):
    def send(self, status, body, **headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    # With the default of 5, a burst of connections waits for TCP to retransmit.
    request_queue_size = 128


@contextmanager
def serving(handler, port=0):
    server = Server(("127.0.0.1", port), handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def completion(content, finish_reason="stop", **message):
    return {
        "choices": [{"message": {"content": content, **message}, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 7, "completion_tokens": 3},
    }


def chat_server(respond, owned_by="other", port=0):
    """Serves the model "tiny". `respond(handler, body)` answers each chat request."""

    class Chat(Handler):
        def do_GET(self):
            model = {"id": "tiny", "owned_by": owned_by, "max_model_len": 99}
            self.send(200 if self.path == "/v1/models" else 404, {"data": [model]})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if body["model"] != "tiny":
                return self.send(404, {"error": {"message": "The model does not exist"}})
            return respond(self, body)

    return serving(Chat, port)


def edit_params(folder, changes):
    """Set dotted keys in a workspace's params.yaml."""
    yaml = YAML(typ="safe", pure=True)
    params = yaml.load(folder / "params.yaml")
    for dotted, value in changes.items():
        *parents, last = (int(key) if key.isdigit() else key for key in dotted.split("."))
        section = params
        for key in parents:
            section = section[key]
        section[last] = value
    yaml.dump(params, folder / "params.yaml")


def use_server(folder, url):
    model = {"name": "tiny", "engine": "http", "url": url, "concurrency": 1}
    edit_params(folder, {"models": [model | {"answer_mode": "tagged", "max_tokens": 8}]})


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book
