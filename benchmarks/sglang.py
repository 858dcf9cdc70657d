"""The flow against the real SGLang server, beside one request at a time."""

import os
import subprocess
import time
from pathlib import Path

import httpx

from benchmarks._common import print_table, run
from benchmarks._grid import (
    ROOT,
    flow_seconds,
    model_at,
    scratch_workspace,
    settings_for,
    word_checker,
    write_pools,
)
from lscg.llm.openai_format import ServedModel, chat_body
from lscg.llm.protocol import Request
from pipeline import paths
from pipeline.engines import sglang_command
from pipeline.params.models import Model, Server
from pipeline.store.exports import exchanges_in

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SENTENCES = 32
CONCURRENCY = 16
MAX_TOKENS = 48
SIZE = 10


def one_at_a_time(url: str, prompts: list[str]) -> tuple[float, int]:
    """Seconds and reply tokens, with nothing stored or validated."""
    served, tokens = ServedModel(id=MODEL, owned_by="sglang"), 0
    with httpx.Client(base_url=url, timeout=600) as client:
        client.post("/flush_cache").raise_for_status()
        started = time.perf_counter()
        for prompt in prompts:
            body = chat_body(Request(prompt, 0, MAX_TOKENS), served)
            response = client.post("/v1/chat/completions", json=body).raise_for_status()
            tokens += response.json()["usage"]["completion_tokens"]
    return time.perf_counter() - started, tokens


def main() -> None:
    os.environ.setdefault("LSCG_SGLANG_ENV", str(ROOT / ".venv-sglang"))
    subprocess.run([ROOT / "tools/install-sglang"], check=True)
    with scratch_workspace():
        from flows.prefect_server import reporting_to_prefect
        from pipeline.servers.processes import free_port, started_server

        Path("tools").symlink_to(ROOT / "tools")
        server = Server(context_length=1024, flags=["--max-running-requests", str(CONCURRENCY)])
        launched = Model(name=MODEL, engine="sglang", server=server, max_tokens=MAX_TOKENS)
        port = free_port()
        url = f"http://127.0.0.1:{port}"
        starting = started_server(
            "SGLang",
            sglang_command.serve_command(launched, port),
            ready_url=f"{url}/ready",
            timeout_s=900,
            log=paths.LOGS / "sglang.log",
            env=sglang_command.process_environment(),
        )
        write_pools(SENTENCES, SIZE)
        model = model_at(url, MODEL, concurrency=CONCURRENCY, max_tokens=MAX_TOKENS)
        with starting, reporting_to_prefect():
            grid = word_checker([model], settings_for({"cot": [SIZE]}, SENTENCES))
            flow_s = flow_seconds(grid)
            trials = grid.stored_rows()
            calls = exchanges_in(paths.replies(grid.name), list(trials["calls"].explode()))
            single_s, tokens = one_at_a_time(url, [prompt for prompt, _ in calls.values()])
    ours = trials["completion_tokens"].sum()
    rows = [
        ["One request at a time", len(calls), tokens, f"{single_s:.1f}", 1],
        [
            f"The flow, {CONCURRENCY} at a time",
            len(calls),
            ours,
            f"{flow_s:.1f}",
            f"{single_s / flow_s:.2f}",
        ],
    ]
    print_table(MODEL, ["Client", "Calls", "Reply tokens", "Seconds", "Times as fast"], rows)


if __name__ == "__main__":
    run(main)
