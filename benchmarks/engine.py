"""The embedded engine beside plain `transformers.generate`, on the prompts of `lscg rewrite`."""

import argparse
import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import torch
import transformers

from benchmarks._common import print_table, run
from lscg.llm.bans import spellings
from lscg.llm.embedded.engine import EmbeddedEngine
from lscg.llm.protocol import Request
from lscg.pretrained import best_device, loading
from lscg.rewrite.asking import rewrite_request
from lscg.rewrite.models import DEFAULT_MODEL
from lscg.seeding import generator_for
from lscg.words.wordlist import WordList
from pipeline.data.sources.own_files import read_sentences

SENTENCES = Path(__file__).parent.parent / "data/sample/sentences.txt"
FORBIDDEN_PER_SENTENCE = 2

Answer = Callable[[Sequence[Request]], list[str]]


class Case(NamedTuple):
    sentence: str
    words: WordList
    request: Request


class Result(NamedTuple):
    name: str
    replies: list[str]
    first_s: float
    """Loading the model and rewriting one sentence."""
    per_second: float
    peak_gb: float


def draw_cases(count: int) -> list[Case]:
    generator, cases = generator_for("engine benchmark"), []
    sentences = read_sentences(SENTENCES).sentences
    for number in generator.permutation(len(sentences))[:count]:
        _, sentence, concepts = sentences[number]
        forbidden = generator.permutation(concepts)[:FORBIDDEN_PER_SENTENCE].tolist()
        words = WordList(forbidden)
        request = rewrite_request(sentence, words.find(sentence), (), forbidden)
        cases.append(Case(sentence, words, request))
    return cases


def open_plain(name: str) -> tuple[str, Answer]:
    with loading(name):
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name)
        model: Any = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    model.to(best_device())

    def answer(request: Request) -> str:
        inputs = tokenizer.apply_chat_template(
            request.messages, add_generation_prompt=True, return_tensors="pt"
        ).to(model.device)
        banned = [text for word in request.banned for text in spellings(word)]
        output = model.generate(
            **inputs,
            do_sample=False,
            max_new_tokens=request.max_tokens,
            bad_words_ids=tokenizer(banned, add_special_tokens=False)["input_ids"],
        )
        reply = output[0, inputs["input_ids"].shape[1] :]
        return str(tokenizer.decode(reply, skip_special_tokens=True))

    return "`generate`, float32, one at a time", lambda requests: list(map(answer, requests))


def open_ours(name: str, *, float32: bool) -> tuple[str, Answer]:
    engine = EmbeddedEngine(name, float32=float32)

    def answer(requests: Sequence[Request]) -> list[str]:
        replies = dict(engine.generate(requests))
        return [replies[position].text for position in range(len(requests))]

    return f"lscg, {engine.precision}", answer


def measure(kind: str, model: str, requests: list[Request]) -> Result:
    """The first request warms up, and is left out of the rate and the replies."""
    transformers.logging.disable_progress_bar()
    started = time.perf_counter()
    name, answer = (
        open_plain(model) if kind == "plain" else open_ours(model, float32=kind == "float32")
    )
    answer(requests[:1])
    warm = time.perf_counter()
    replies = [reply.strip() for reply in answer(requests[1:])]
    per_second = len(replies) / (time.perf_counter() - warm)
    unit = 1 if sys.platform == "darwin" else 1024
    peak_gb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    return Result(name, replies, warm - started, per_second, peak_gb)


def measure_apart(kind: str, model: str, cases: list[Case]) -> Result:
    """In a process of its own, so that the peak memory is its own."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        result = pool.submit(measure, kind, model, [case.request for case in cases]).result()
    print(f"{result.name}: {result.per_second:.3f} sentences a second", file=sys.stderr)
    return result


def report(cases: list[Case], results: list[Result]) -> None:
    # Imported late, so that the measured processes do not load the judge's libraries.
    from benchmarks._judge import meaning_scores

    def pairs_of(result: Result) -> list[tuple[str, str]]:
        return [(cases[at].sentence, reply) for at, reply in enumerate(result.replies)]

    pairs = sorted({pair for result in results for pair in pairs_of(result)})
    scores = dict(zip(pairs, meaning_scores(pairs), strict=True))

    def quality(result: Result, count: int) -> list[object]:
        replies = list(enumerate(result.replies[:count]))
        clean = mean(bool(reply) and not cases[at].words.find(reply) for at, reply in replies)
        meaning = mean(scores[pair] for pair in pairs_of(result)[:count])
        same = mean(reply == results[1].replies[at] for at, reply in replies)
        return [result.name, count, f"{clean:.2f}", f"{meaning:.2f}", f"{same:.2f}"]

    print_table(
        f"Speed, with {torch.get_num_threads()} threads",
        ["Engine", "Sentences", "Per second", "Ratio", "Load and first sentence, s", "Peak GB"],
        [
            [
                *(result.name, len(result.replies), f"{result.per_second:.2f}"),
                f"{result.per_second / results[0].per_second:.1f}",
                *(f"{result.first_s:.0f}", f"{result.peak_gb:.1f}"),
            ]
            for result in results
        ],
    )
    print_table(
        "Quality, on the same sentences",
        ["Engine", "Sentences", "Clean", "Mean judge score", f"Same text as {results[1].name}"],
        [
            quality(result, count)
            for count in sorted({len(result.replies) for result in results})
            for result in results
            if len(result.replies) >= count
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--sentences", type=int, default=24)
    parser.add_argument("--plain-sentences", type=int, default=3, help="for the slow peer")
    args = parser.parse_args()
    if not 0 < args.plain_sentences <= args.sentences:
        parser.error("--plain-sentences must be from 1 to --sentences")
    cases = draw_cases(args.sentences + 1)
    results = [
        measure_apart("plain", args.model, cases[: args.plain_sentences + 1]),
        measure_apart("float32", args.model, cases),
        measure_apart("fastest", args.model, cases),
    ]
    report(cases[1:], results)


if __name__ == "__main__":
    run(main)
