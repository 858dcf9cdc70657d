"""`WordList.find` beside flashtext, and as the list and the text grow."""

import random
import string
import time
from collections import Counter
from pathlib import Path

from flashtext import KeywordProcessor

from benchmarks._common import best_seconds, print_table, run
from lscg import StreamFilter, WordList
from pipeline.data.sources.commongen import read_commongen
from pipeline.data.sources.corpus import Corpus
from pipeline.data.sources.origin import Archive, read_origin

SEED = 13


def commongen() -> tuple[Corpus, str]:
    corpus = read_commongen(Archive(read_origin(Path("data/origins/commongen.yaml"))))
    lines = [row.sentence for row in corpus.sentences]
    # They come sorted, which would flatter a cache.
    random.Random(SEED).shuffle(lines)
    return corpus, "\n".join(lines) + "\n"


def made_up_entries(count: int) -> list[str]:
    """Words that no text holds, every tenth after a common word to make a phrase."""
    draw = random.Random(SEED)
    words = ["".join(draw.choices(string.ascii_lowercase, k=9)) for _ in range(count)]
    return [f"the {word}" if number % 10 == 0 else word for number, word in enumerate(words)]


def beside_flashtext(entries: list[str], text: str) -> list[object]:
    peer = KeywordProcessor()
    peer.add_keywords_from_list(entries)
    used = WordList(entries)
    counts = len(used.find(text)), len(peer.extract_keywords(text))
    fresh = [WordList(entries) for _ in range(5)]
    theirs, first, later = best_seconds(
        lambda: peer.extract_keywords(text, span_info=True),
        lambda: fresh.pop().find(text),
        lambda: used.find(text),
        repeats=len(fresh),
    )
    speeds = (f"{len(text) / 1e6 / seconds:.1f}" for seconds in (theirs, first))
    return [*(f"{n:,}" for n in counts), *speeds, f"{theirs / first:.1f}", f"{theirs / later:.1f}"]


def main() -> None:
    corpus, text = commongen()
    uses = Counter(concept for row in corpus.sentences for concept in row.concepts)
    drawn = random.Random(SEED).sample(list(corpus.vocabulary), 1000)
    lists = {"drawn at random": drawn, "the commonest": [w for w, _ in uses.most_common(1000)]}
    print_table(
        f"CommonGen's text ({len(text) / 1e6:.1f} MB) and 1,000 of its concepts, with spans",
        [
            *("Entries", "Matches", "flashtext's matches", "flashtext, MB/s", "lscg, MB/s"),
            *("Ratio, first text", "Ratio, later texts"),
        ],
        [[name, *beside_flashtext(entries, text)] for name, entries in lists.items()],
    )

    sizes = (1_000, 100_000)
    fresh = {size: [WordList(made_up_entries(size)) for _ in range(3)] for size in sizes}
    # They stay referenced, so that freeing a large list is not timed.
    unused = {size: list(fresh[size]) for size in sizes}
    small, large = best_seconds(
        *(lambda size=size: unused[size].pop().find(text) for size in sizes), repeats=3
    )
    print_table(
        "The same text, with no matches",
        ["1,000 entries, s", "100,000 entries, s", "Ratio"],
        [[f"{small:.2f}", f"{large:.2f}", f"{large / small:.2f}"]],
    )

    fresh_lists = [WordList(made_up_entries(100_000)) for _ in range(3)]
    unstreamed = list(fresh_lists)
    start = time.process_time()
    StreamFilter(unstreamed.pop()).feed("We swam in th")
    first = time.process_time() - start
    [later] = best_seconds(lambda: StreamFilter(unstreamed.pop()).feed("We swam in th"), repeats=2)
    print_table(
        "The first chunk of a list's first stream, with 100,000 entries",
        ["The process's first list, s", "A later list, s"],
        [[f"{first:.2f}", f"{later:.2f}"]],
    )

    words = WordList([*drawn, "free trial"])
    shapes = {
        "CommonGen": text[:2_000_000],
        "one unbroken word": "a" * 2_000_000,
        "a phrase's first word, repeated": "free " * 400_000,
        "Chinese, with no spaces": "\u4e2d\u6587" * 1_000_000,
        "invisible characters between letters": "a\u200bb " * 500_000,
    }
    rows = []
    for name, short in shapes.items():
        long = short * 8
        once, eightfold = best_seconds(
            lambda: words.find(short), lambda: words.find(long), repeats=2
        )
        rows.append([name, f"{once:.3f}", f"{eightfold / once:.1f}"])
    print_table("Growth with the text", ["Text", "2M characters, s", "16M against 2M"], rows)


if __name__ == "__main__":
    run(main)
