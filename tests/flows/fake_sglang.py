"""Stands in for `sglang serve`, to die at a chosen moment. The model's name says when."""

import json
import os
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

model, port = (sys.argv[sys.argv.index(flag) + 1] for flag in ("--model-path", "--port"))
worker = subprocess.Popen(["sleep", "600"])
with open("starts.jsonl", "a") as starts:
    start = {"model": model, "pids": [os.getpid(), worker.pid], "key": os.getenv("LSCG_API_KEY")}
    print(json.dumps(start), file=starts)
if model == "stillborn":
    sys.exit("CUDA out of memory")
if model == "slow":
    time.sleep(600)


class Handler(BaseHTTPRequestHandler):
    answered = 0

    def do_GET(self):
        self.send({"data": [{"id": model}]})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        if Handler.answered == {"frail": 40, "doomed": 1}.get(model):
            print("Segmentation fault", flush=True)
            os._exit(1)
        Handler.answered += 1
        self.send({"choices": [{"message": {"content": "True"}, "finish_reason": "stop"}]})

    def send(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


HTTPServer(("127.0.0.1", int(port)), Handler).serve_forever()
