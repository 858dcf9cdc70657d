"""Labelled pairs of sentence and word, for FoCusNet's head (section 5.1)."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from lscg.errors import LscgError
from lscg.seeding import generator_for, stable_hash
from lscg.words.wordlist import WordList, entries_in


def draw_pairs(
    commonnet: pd.DataFrame, vocabulary: Sequence[str], *, part: str, limit: int, seed: int
) -> dict[str, tuple[str, str]]:
    """Give up to `limit` sentences one of their concepts and one word that they don't hold."""
    rows = commonnet[(commonnet["source"] == "corpus") & (commonnet["part"] == part)]
    concepts: dict[str, set[str]] = defaultdict(set)
    for text, words in zip(rows["text"], rows["words"], strict=True):
        concepts[text].update(words)

    matcher = WordList(vocabulary, match="stem")
    pairs = {}
    for text in sorted(concepts, key=lambda text: stable_hash(seed, "pairs", text))[:limit]:
        found = entries_in(matcher, text)
        present, avoided = sorted(found & concepts[text]), found | concepts[text]
        if not present or len(avoided) >= len(vocabulary):
            continue
        generator = generator_for(seed, "words", text)
        while (absent := vocabulary[int(generator.integers(len(vocabulary)))]) in avoided:
            pass
        pairs[text] = (present[generator.integers(len(present))], absent)
    if not pairs:
        raise LscgError(f"no {part} sentence has both a word in it and a word not in it")
    return pairs
