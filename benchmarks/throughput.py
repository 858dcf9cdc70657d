"""The flow beside a bare async client, against a loopback server with a fixed latency."""

import asyncio
import sys
import time
from typing import Any

import aiohttp
from aiohttp import web

from benchmarks._common import print_table, run
from benchmarks._grid import (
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
from pipeline.store.exports import exchanges_in

CONCURRENCY = 64
SENTENCES = 1000
GRID = {"simple": [10, 100], "cot": [10, 100]}
LATENCIES_S = (0.5, 0.25, 0.1)
_REPLY = {
    "choices": [
        {
            "message": {"content": "Let me see. " * 40 + "<answer>True</answer>"},
            "finish_reason": "stop",
        }
    ],
    "usage": {"prompt_tokens": 300, "completion_tokens": 160},
}


def serve(port: int) -> None:
    """Each model is named after its latency."""

    async def models(_: web.Request) -> web.Response:
        return web.json_response({"data": [{"id": str(latency)} for latency in LATENCIES_S]})

    async def chat(request: web.Request) -> web.Response:
        await asyncio.sleep(float((await request.json())["model"]))
        return web.json_response(_REPLY)

    app = web.Application()
    app.add_routes([web.get("/v1/models", models), web.post("/v1/chat/completions", chat)])
    web.run_app(app, host="127.0.0.1", port=port, print=None, access_log=None)


async def bare_seconds(url: str, bodies: list[dict[str, Any]]) -> float:
    """Bodies that are ready go out, and replies are decoded and dropped."""
    waiting = iter(bodies)

    async def work(session: aiohttp.ClientSession) -> None:
        for body in waiting:
            async with session.post(f"{url}/chat/completions", json=body) as response:
                await response.json()

    started = time.perf_counter()
    async with aiohttp.ClientSession(raise_for_status=True) as session:
        await asyncio.gather(*(work(session) for _ in range(CONCURRENCY)))
    return time.perf_counter() - started


def compare(url: str, latency_s: float) -> list[object]:
    model = model_at(url, str(latency_s), concurrency=CONCURRENCY, max_tokens=256)
    flow_s = flow_seconds(grid := word_checker([model], settings_for(GRID, SENTENCES)))
    calls = exchanges_in(paths.replies(grid.name), list(grid.stored_rows()["calls"].explode()))
    served = ServedModel(id=model.name)
    bodies = [chat_body(Request(prompt, 0, 256), served) for prompt, _ in calls.values()]
    bare_s = asyncio.run(bare_seconds(url, bodies))
    rates = (f"{len(bodies) / seconds:.0f}" for seconds in (bare_s, flow_s))
    return [latency_s, len(bodies), *rates, f"{bare_s / flow_s:.3f}"]


def main() -> None:
    with scratch_workspace():
        from flows.prefect_server import reporting_to_prefect
        from pipeline.servers.processes import free_port, started_server

        for size in {size for sizes in GRID.values() for size in sizes}:
            write_pools(SENTENCES, size)
        port = free_port()
        url, log = f"http://127.0.0.1:{port}/v1", paths.LOGS / "server.log"
        command = [sys.executable, "-m", __spec__.name, str(port)]
        with (
            started_server("the server", command, ready_url=f"{url}/models", timeout_s=60, log=log),
            reporting_to_prefect(),
        ):
            # A process's first flow loads much of Prefect.
            warm_up = model_at(url, str(LATENCIES_S[-1]), concurrency=1, max_tokens=1)
            flow_seconds(word_checker([warm_up], settings_for(GRID, 1)))
            rows = [compare(url, latency_s) for latency_s in LATENCIES_S]
    header = ["Latency, s", "Calls", "aiohttp, calls a second", "The flow", "Ratio"]
    print_table(f"{CONCURRENCY} requests at a time", header, rows)


if __name__ == "__main__":
    if sys.argv[1:]:
        serve(int(sys.argv[1]))
    else:
        run(main)
