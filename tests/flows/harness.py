"""A small grid that needs no training, and a server whose replies follow from the request."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb
import pandas as pd
import psutil

from lscg.seeding import stable_hash
from pipeline import paths, schemas
from pipeline.tables import write_table
from tests.support import chat_server, completion, edit_params

FLOW = [sys.executable, "-m", "flows.stage", "word-checker"]
SENTENCES = 12
GRID = {"sizes": [5], "sentences": SENTENCES, "temperature": 0.4}
ROWS, CALLS = 2 * SENTENCES, 5 * SENTENCES
MODEL = {"name": "tiny", "answer_mode": "tagged", "max_tokens": 8, "concurrency": 4}


def prepare(folder):
    rows = [
        {
            "id": number,
            "sentence": f"The dog has {number} bones.",
            "words": ["dog" if number % 2 else "cat", "owl", "fox", "elk", f"yak{number}"],
            "binding": ["dog"] * (number % 2),
            "invalid": bool(number % 2),
        }
        for number in range(SENTENCES)
    ]
    write_table(pd.DataFrame(rows), folder / paths.pool(5), schemas.POOL)
    edit_params(folder, {"word_checker.strategies": {"simple": GRID, "best_of_n": dict(GRID)}})


def attach(folder, url, **settings):
    edit_params(folder, {"models": [MODEL | {"engine": "http", "url": url} | settings]})


def answer(body):
    number = stable_hash(body["messages"][-1]["content"], body["seed"])
    return completion(f"{number} <answer>{number % 3 > 0}</answer>")


class Backend:
    """`fault(handler, attempt)` returns True where it has dealt with the request itself."""

    def __init__(self, fault=None, latency_s=0):
        self.fault, self.latency_s = fault, latency_s
        self.attempts, self.answered, self._lock = Counter(), Counter(), threading.Lock()

    def __call__(self, handler, body):
        key = json.dumps(body)
        with self._lock:
            self.attempts[key] += 1
        with suppress(OSError):
            if not (self.fault and self.fault(handler, self.attempts[key])):
                time.sleep(self.latency_s)
                with self._lock:
                    self.answered[key] += 1
                handler.send(200, answer(body))

    @contextmanager
    def serving(self, folder, **settings):
        with chat_server(self) as url:
            attach(folder, url, **settings)
            yield self


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    output = done.stdout + done.stderr
    assert done.returncode == status, output
    # A server's quoted log may hold its own.
    assert not re.search(r"(?m)^(?!  \|).*Traceback", output)
    return output


@contextmanager
def started(command=FLOW, log="log"):
    with open(log, "w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True)
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    assert "Traceback" not in Path(log).read_text(), Path(log).read_text()


def wait_for(condition, seconds=240, every=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(every)
    return result


def trials():
    return pd.read_parquet(paths.TRIALS).assign(calls=lambda rows: rows["calls"].map(tuple))


def stored():
    with duckdb.connect(paths.STORE, read_only=True) as connection:
        return connection.sql("SELECT key, reply, finish_reason FROM calls ORDER BY key").fetchall()


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def fake_sglang(folder, *names):
    venv = folder / ".venv-sglang"
    (venv / "bin").mkdir(parents=True, exist_ok=True)
    (venv / ".installed").write_text("gpu\n")
    script = Path(__file__).with_name("fake_sglang.py")
    (venv / "bin/sglang").write_text(f"#!{sys.executable}\n{script.read_text()}")
    (venv / "bin/sglang").chmod(0o755)
    settings = {"engine": "sglang", "server": {"context_length": 512}, "attempts": 2}
    edit_params(folder, {"models": [MODEL | settings | {"name": name} for name in names]})


def server_starts():
    lines = Path("starts.jsonl").read_text().splitlines() if Path("starts.jsonl").exists() else []
    return list(map(json.loads, lines))


def servers_have_stopped():
    for start in server_starts():
        for pid in start["pids"]:
            with suppress(psutil.NoSuchProcess):
                if is_running(psutil.Process(pid)):
                    return False
    return True


def cells(grid):
    return [cell for model in grid.models for cell in grid.cells(model)]
