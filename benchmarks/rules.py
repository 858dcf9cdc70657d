"""A query against 10,000 indexed rules, beside the encoding of that query alone."""

from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import torch

from benchmarks._common import best_seconds, print_table, run
from lscg import RulePool
from lscg.focus.rules.encoders import Ensemble
from lscg.rules.files import read_rules
from pipeline.data.sources.own_files import read_sentences

_RULES = 10_000
_QUERIES = 40


def main() -> None:
    guide = [rule.text for rule in read_rules(Path("docs/examples/travel-guide.md"))]
    # Repeats cost a query as much as distinct rules do, and spare the benchmark a long indexing.
    rules = list(islice(cycle(guide), _RULES))
    corpus = read_sentences(Path("data/sample/sentences.txt"))
    queries = [row.sentence for row in corpus.sentences[:_QUERIES]]
    named = [f"Jennifer saw how {text[0].lower()}{text[1:]}" for text in queries]
    encoder, plain, reranking = Ensemble(), RulePool(rules, rerank=False), RulePool(rules)
    for pool in (plain, reranking):
        pool.focus("This builds the index.")
    # One core, so that processor time is not spent on threads that wait.
    torch.set_num_threads(1)

    def encode(text: str) -> object:
        return encoder.encode([text])

    def seconds(texts: list[str], *ways: Callable[[str], object], repeats: int = 3) -> list[float]:
        return best_seconds(*(partial(_each, way, texts) for way in ways), repeats=repeats)

    [first] = seconds(queries, reranking.focus, repeats=1)
    encoding, without, again = seconds(queries, encode, plain.focus, reranking.focus)
    named_encoding, named_without = seconds(named, encode, plain.focus)
    rows = {
        "Without reranking": (without, encoding),
        "The same, for a text with a name, which is encoded twice": (named_without, named_encoding),
        "With reranking, from a new pool": (first, encoding),
        "With reranking, when the candidates were met before": (again, encoding),
    }
    print_table(
        f"One query against {_RULES:,} indexed rules",
        ["Query", "Milliseconds", "Times the encoding of the query"],
        [
            [name, f"{1000 * ours / len(queries):.0f}", f"{ours / peer:.2f}"]
            for name, (ours, peer) in rows.items()
        ],
    )


def _each(way: Callable[[str], object], texts: list[str]) -> None:
    for text in texts:
        way(text)


if __name__ == "__main__":
    run(main)
