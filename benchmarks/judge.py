"""The trained judge beside its whole model, asked about one text and one rule at a time."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks._common import print_table, run
from lscg.llm.embedded.engine import EmbeddedEngine
from lscg.llm.embedded.int8 import sums_are_exact
from lscg.llm.embedded.precision import WEIGHT_BITS, Precision
from lscg.rules.files import read_rules
from lscg.rules.judge.head import head_in
from lscg.rules.judge.reader import Reader
from lscg.rules.judge.trained import TrainedJudge
from lscg.rules.question import Question
from pipeline.rule_judge.baselines import yes_or_no
from pipeline.rule_judge.parts import Parts

_TEXTS, _WORDS, _RULES = 4, 100, 5
_STORIES = 20
_WAYS = {
    "trained": "The trained judge",
    "cached": "The whole model, one prompt at a time, with its prefix cache",
    "afresh": "The whole model, one prompt at a time, reading the text for each rule",
}


def main() -> None:
    measured: dict[str, tuple[float, float]] = {}
    for ways in (["trained"], ["cached", "afresh"]):
        # A process each, for its own peak of memory.
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
            measured |= process.submit(_measure, ways).result()
    ours = measured["trained"][0]
    print_table(
        f"Verdicts on texts of {_WORDS} words, with {_RULES} rules each",
        ["Judge", "Verdicts a second", "The trained judge is, times as fast", "Peak GB"],
        [
            [_WAYS[way], f"{rate:.2f}", f"{ours / rate:.1f}", f"{gigabytes:.1f}"]
            for way, (rate, gigabytes) in measured.items()
        ],
    )
    _compare_precisions()


def _compare_precisions() -> None:
    head = head_in(None)
    questions = [
        own.question for own in Parts(seed=13).tests(stories=_STORIES, terms=0)[: 4 * _STORIES]
    ]

    def chances(precision: Precision | None) -> NDArray[np.float64]:
        found = TrainedJudge(head, Reader(head.model, head.layers, precision)).chances(questions)
        return np.array([own.violated for own in found if not isinstance(own, str)])

    exact = chances(Precision.FLOAT32)
    rounded = {own: chances(own) for own, bits in WEIGHT_BITS.items() if sums_are_exact(bits)}
    print_table(
        f"Each precision that this CPU has, beside float32, on {len(questions)} pairs",
        ["Precision", "Same verdict", "Mean gap in probability", "Largest"],
        [
            [
                precision,
                f"{np.mean((own >= 0.5) == (exact >= 0.5)):.3f}",
                f"{np.abs(own - exact).mean():.3f}",
                f"{np.abs(own - exact).max():.3f}",
            ]
            for precision, own in rounded.items()
        ],
    )


def _measure(ways: list[str]) -> dict[str, tuple[float, float]]:
    head = head_in(None)
    judge, engine = TrainedJudge(head), EmbeddedEngine(head.model)

    def ask(way: str, questions: list[Question]) -> None:
        if way == "trained":
            judge.chances(questions)
        else:
            for request in yes_or_no(questions):
                list(engine.generate([request]))

    ask(ways[0], [Question("This loads the model.", "It is not timed.")])
    measured = {}
    for way in ways:
        texts = _questions()
        # Rule by rule, no two prompts in a row have the same text.
        steps = [list(own) for own in zip(*texts[:2], strict=True)] if way == "afresh" else texts
        started = time.perf_counter()
        for questions in steps:
            ask(way, questions)
        rate = sum(map(len, steps)) / (time.perf_counter() - started)
        measured[way] = rate, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return measured


def _questions() -> list[list[Question]]:
    rules = iter(read_rules(Path("docs/examples/travel-guide.md")))
    words = Path("data/sample/sentences.txt").read_text(encoding="utf-8").split()
    texts = (" ".join(words[start : start + _WORDS]) for start in range(0, _TEXTS * _WORDS, _WORDS))
    return [[Question(text, next(rules).text) for _ in range(_RULES)] for text in texts]


if __name__ == "__main__":
    run(main)
