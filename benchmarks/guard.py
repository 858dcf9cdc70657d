"""`lscg guard` beside LiteLLM's proxy and a direct connection, under many streams."""

import asyncio
import json
import random
import statistics
import string
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import aiohttp
import psutil

from benchmarks._common import print_table, run
from benchmarks._litellm import KEY, MODEL, litellm_proxy
from benchmarks._loopback import BANNED, WORDS
from lscg.errors import LscgError
from pipeline.servers.processes import Server, free_port, started_server

_ENTRIES, _STREAMS, _REQUESTS = 10_000, 64, 640
_LIMIT_S = 60
_MEMORY_STEPS = (1_000, 4_000, 5_000)
_SHARE = "The guard's added wait, as a share of this one's"
_REQUEST = {"model": MODEL, "stream": True, "messages": [{"role": "user", "content": "Hello"}]}


class Load(NamedTuple):
    replies_a_second: float
    first_token_ms: float
    was_cut: bool
    """Streams that the limit cut count as done at that moment, which flatters both figures."""


def main() -> None:
    chance = random.Random(13)
    entries = ["".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(_ENTRIES - 1)]
    entries.append(BANNED)
    word_filter = {"guardrail": "litellm_content_filter", "mode": "post_call", "default_on": True}
    word_filter["blocked_words"] = [{"keyword": own, "action": "MASK"} for own in entries]
    with (
        tempfile.TemporaryDirectory() as folder,
        _served(folder, "benchmarks._loopback") as (upstream, _),
    ):
        (words := Path(folder, "banned.txt")).write_text("\n".join(entries), encoding="utf-8")
        loads = {"Direct": _warm_load(upstream, masks=False)}
        flags = ("guard", f"--upstream={upstream}/v1", f"--words={words}", "--port")
        with _served(folder, "lscg", *flags) as (url, server):
            loads["`lscg guard`"] = _warm_load(url, masks=True)
            memory = [_megabytes_after(url, server, requests) for requests in _MEMORY_STEPS]
        for name, guardrail in {"with no filter": None, "with its filter": word_filter}.items():
            with litellm_proxy(upstream, guardrail) as url:
                loads[f"LiteLLM, {name}"] = _warm_load(url, masks=bool(guardrail))
    _print_loads(loads)
    totals = [f"{sum(_MEMORY_STEPS[: step + 1]):,}" for step in range(len(memory))]
    print_table("The guard's memory", ["After more requests", *totals], [["MB", *memory]])


def _print_loads(loads: dict[str, Load]) -> None:
    direct, ours, *_ = loads.values()
    rows = []
    for name, (rate, first_token, was_cut) in loads.items():
        under, over = ("under ", "over ") if was_cut else ("", "")
        added, our_added = (
            own - direct.first_token_ms for own in (first_token, ours.first_token_ms)
        )
        speed = [f"{under}{rate:.1f}", f"{over}{ours.replies_a_second / rate:.1f}"]
        wait = [f"{over}{first_token:,.0f}", f"{under}{our_added / added:.3f}" if added else ""]
        rows.append([name, *speed, *wait])
    print_table(
        f"{_STREAMS} streams of {len(WORDS)} words at once, with {_ENTRIES:,} banned words",
        ["Way", "Replies a second", "The guard's, times that", "Median first token, ms", _SHARE],
        rows,
    )


@contextmanager
def _served(folder: str, module: str, *flags: str) -> Iterator[tuple[str, Server]]:
    url = f"http://127.0.0.1:{(port := free_port())}"
    command, log = [sys.executable, "-m", module, *flags, str(port)], Path(folder, f"{module}.log")
    with started_server(module, command, ready_url=f"{url}/health", timeout_s=60, log=log) as own:
        yield url, own


def _megabytes_after(url: str, server: Server, requests: int) -> int:
    asyncio.run(_load(url, requests, masks=True, limit_s=None))
    processes = psutil.Process(server.process.pid).children(recursive=True)
    return round(sum(int(own.memory_info().rss) for own in processes) / 2**20)


def _warm_load(url: str, *, masks: bool) -> Load:
    """One whole reply comes first, so that even the slowest filter is seen to work."""
    asyncio.run(_load(url, 1, masks=masks, limit_s=None))
    return asyncio.run(_load(url, _REQUESTS, masks=masks, limit_s=_LIMIT_S))


async def _load(url: str, requests: int, *, masks: bool, limit_s: float | None) -> Load:
    sent: dict[int, float] = {}
    first_token: dict[int, float] = {}
    numbers, finished = iter(range(requests)), 0

    async def client(session: aiohttp.ClientSession) -> None:
        nonlocal finished
        for number in numbers:
            sent[number], text = time.perf_counter(), ""
            async for piece in _stream(session, url):
                first_token.setdefault(number, time.perf_counter())
                text += piece
            if (BANNED in text) == masks or not text.endswith("".join(WORDS[-3:])):
                raise LscgError(f"{url} gave a wrong reply: {text!r}")
            finished += 1

    async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {KEY}"}) as session:
        with suppress(TimeoutError):
            async with asyncio.timeout(limit_s):
                await asyncio.gather(*(client(session) for _ in range(_STREAMS)))
    ended = time.perf_counter()
    waits = [first_token.get(number, ended) - start for number, start in sent.items()]
    return Load(len(sent) / (ended - sent[0]), 1000 * statistics.median(waits), finished < requests)


async def _stream(session: aiohttp.ClientSession, url: str) -> AsyncIterator[str]:
    async with session.post(f"{url}/v1/chat/completions", json=_REQUEST) as response:
        async for line in response.content:
            if line.startswith(b"data: {"):
                for choice in json.loads(line[6:]).get("choices", ()):
                    if piece := choice["delta"].get("content"):
                        yield piece


if __name__ == "__main__":
    run(main)
