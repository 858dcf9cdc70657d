"""The embedded engine beside llama.cpp at Q8_0: verdicts on a shared pool, and batched rewrites."""

import argparse
import resource
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import httpx
import transformers

from benchmarks._common import print_table, run
from benchmarks._llama_cpp import gguf_of, llama_server
from lscg.llm.embedded.engine import EmbeddedEngine
from lscg.llm.protocol import Request
from lscg.rewrite.asking import rewrite_request
from lscg.seeding import generator_for
from lscg.strategies import Prompts, Steering
from lscg.words.wordlist import WordList
from pipeline.data.sources.own_files import read_sentences

MODEL = "ibm-granite/granite-3.3-2b-instruct"
SENTENCES = Path(__file__).parent.parent / "data/sample/sentences.txt"
POOL_SIZE = 100
FORBIDDEN_PER_SENTENCE = 2
SLOTS = 8
LLAMA_FLAGS = {
    "verdicts": "--parallel 1 --flash-attn on --cache-ram 0",
    "rewrites": f"--parallel {SLOTS} --flash-attn on --cache-ram 0",
}

Answer = Callable[[Sequence[Request]], list[str]]


class Job(NamedTuple):
    warm_up: list[Request]
    timed: list[Request]


class Result(NamedTuple):
    replies: list[str]
    per_second: float
    peak_gb: float


def jobs(count: int) -> dict[str, Job]:
    generator = generator_for("engine benchmark")
    sentences = read_sentences(SENTENCES).sentences
    drawn = [sentences[at] for at in generator.permutation(len(sentences))[: count + 1]]
    words = sorted({word for _, _, concepts in sentences for word in concepts})
    pool = generator.permutation(words)[:POOL_SIZE].tolist()
    steering = Steering(Prompts(), "constrained", pool_first=True)
    verdicts = [steering.ask_verdict("simple", sentence=text, words=pool) for _, text, _ in drawn]
    rewrites = []
    for _, text, concepts in drawn:
        forbidden = WordList(generator.permutation(concepts)[:FORBIDDEN_PER_SENTENCE].tolist())
        # With no bans, which the two would enforce differently.
        rewrites.append(rewrite_request(text, forbidden.find(text), (), ()))
    return {
        # Reading the pool is part of the job, and reading the rewrites' examples is not.
        "verdicts": Job([replace(verdicts[0], prompt="Is ice cold?")], verdicts[1:]),
        "rewrites": Job([replace(rewrites[0], max_tokens=4)] * SLOTS, rewrites[1:]),
    }


@contextmanager
def ours(model: str, _: str) -> Iterator[Answer]:
    engine = EmbeddedEngine(model)
    yield lambda requests: [reply.text for _, reply in sorted(engine.generate(requests))]


@contextmanager
def llama_cpp(model: str, flags: str) -> Iterator[Answer]:
    """It is sent the very tokens that our engine reads."""
    tokenise = EmbeddedEngine(model).tokenise
    with llama_server(model, *flags.split()) as url, httpx.Client(timeout=3600) as client:

        def answer(request: Request) -> str:
            body = {"prompt": tokenise(request), "temperature": 0, "cache_prompt": True}
            body["n_predict"] = 1 if request.choices else request.max_tokens
            if request.choices:
                body["grammar"] = "root ::= " + " | ".join(f'"{own}"' for own in request.choices)
            response = client.post(f"{url}/completion", json=body).raise_for_status()
            return str(response.json()["content"])

        with ThreadPoolExecutor(SLOTS) as threads:
            yield lambda requests: list(threads.map(answer, requests))


def measure(is_ours: bool, model: str, job: Job, flags: str) -> Result:
    transformers.logging.disable_progress_bar()
    with (ours if is_ours else llama_cpp)(model, flags) as answer:
        answer(job.warm_up)
        started = time.perf_counter()
        replies = [reply.strip() for reply in answer(job.timed)]
        per_second = len(replies) / (time.perf_counter() - started)
    usage = resource.getrusage(resource.RUSAGE_SELF if is_ours else resource.RUSAGE_CHILDREN)
    peak_gb = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    return Result(replies, per_second, peak_gb)


def measure_apart(is_ours: bool, model: str, job: Job, flags: str) -> Result:
    """In a process of its own, so that the peak memory is its own."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(measure, is_ours, model, job, flags).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--sentences", type=int, default=32)
    args = parser.parse_args()
    gguf_of(args.model)
    rows = []
    for name, job in jobs(args.sentences).items():
        peer, own = (measure_apart(o, args.model, job, LLAMA_FLAGS[name]) for o in (False, True))
        same = mean(a == b for a, b in zip(own.replies, peer.replies, strict=True))
        figures = (own.per_second, peer.per_second, own.per_second / peer.per_second, same)
        memory = (f"{own.peak_gb:.1f}", f"{peer.peak_gb:.1f}")
        rows.append([name, *(f"{figure:.2f}" for figure in figures), *memory])
    print_table(
        f"{args.model} in {EmbeddedEngine(args.model).precision}, {args.sentences} sentences",
        ["Job", "lscg, a second", "llama.cpp", "Ratio", "Same reply", "lscg, peak GB", "llama.cpp"],
        rows,
    )


if __name__ == "__main__":
    run(main)
