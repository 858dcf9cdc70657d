"""A query against 10,000 indexed rules, beside the encoding of that query alone."""

from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import torch

from benchmarks._common import best_seconds, print_table, run
from lscg import RulePool
from lscg.rules.encoders import Ensemble
from lscg.rules.files import read_rules
from pipeline.sources.own_files import read_sentences

_RULES = 10_000
_QUERIES = 40


def main() -> None:
    guide = [rule.text for rule in read_rules(Path("docs/examples/travel-guide.md"))]
    # Repeats cost a query as much as distinct rules do, and spare the benchmark a long indexing.
    rules = list(islice(cycle(guide), _RULES))
    corpus = read_sentences(Path("data/sample/sentences.txt"))
    queries = [row.sentence for row in corpus.sentences[:_QUERIES]]
    encoder, plain, reranking = Ensemble(), RulePool(rules, rerank=False), RulePool(rules)
    for pool in (plain, reranking):
        pool.focus("This builds the index.")
    # One core, so that processor time is not spent on threads that wait.
    torch.set_num_threads(1)

    def each(query: Callable[[str], object]) -> Callable[[], object]:
        return lambda: list(map(query, queries))

    [first] = best_seconds(each(reranking.focus), repeats=1)
    encoding, without, again = best_seconds(
        each(lambda text: encoder.encode([text])),
        each(plain.focus),
        each(reranking.focus),
        repeats=3,
    )
    rows = {
        "Encoding it": encoding,
        "Shortlisting, without reranking": without,
        "With reranking, when the candidates are new": first,
        "With reranking, when they were candidates before": again,
    }
    print_table(
        f"One query against {_RULES:,} indexed rules",
        ["Work", "Milliseconds", "Times the encoding"],
        [
            [name, f"{1000 * seconds / len(queries):.0f}", f"{seconds / encoding:.2f}"]
            for name, seconds in rows.items()
        ],
    )


if __name__ == "__main__":
    run(main)
