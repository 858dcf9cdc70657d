"""CommonNet, FoCusNet's training set (section 4.3)."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

import pandas as pd

from lscg.errors import LscgError
from lscg.seeding import stable_hash
from lscg.words.normalise import sentence_key


def build_commonnet(
    sentences: pd.DataFrame,
    definitions: pd.DataFrame,
    test_sentences: Iterable[str],
    *,
    definition_rows: int | Literal["all"],
    validation_share: float,
    seed: int,
) -> pd.DataFrame:
    """Pair each sentence with its concepts and subsets of them, and add words' definitions."""
    key = cache(sentence_key)
    held_out = set(map(key, test_sentences))
    from_corpus = sorted(
        {
            (text, subset)
            for text, concepts in zip(sentences["sentence"], sentences["concepts"], strict=True)
            if key(text) not in held_out
            for subset in _subsets(concepts, seed)
        }
    )
    validation = _validation_keys({key(text) for text, _ in from_corpus}, validation_share, seed)
    unseen = definitions[~definitions["text"].map(key).isin(held_out | validation)]
    rows = [
        (text, list(words), "corpus", "validation" if key(text) in validation else "train")
        for text, words in from_corpus
    ]
    rows += [
        (text, [word], "definition", "train") for word, text in _best(unseen, definition_rows, seed)
    ]
    return pd.DataFrame(rows, columns=["text", "words", "source", "part"])


def _subsets(concepts: Sequence[str], seed: int) -> list[tuple[str, ...]]:
    """One random subset of each size, the same for every sentence with these concepts."""
    subsets = []
    for size in range(1, len(concepts) + 1):
        shuffled = sorted(concepts, key=lambda word: stable_hash(seed, size, word, *concepts))
        subsets.append(tuple(sorted(shuffled[:size])))
    return subsets


def _validation_keys(keys: set[str], share: float, seed: int) -> set[str]:
    count = max(1, round(share * len(keys)))
    if count >= len(keys):
        raise LscgError(
            "holdout.sentences and commonnet.validation_share leave no sentence to train on"
        )
    return set(sorted(keys, key=lambda key: stable_hash(seed, "validation", key))[:count])


def _best(
    definitions: pd.DataFrame, count: int | Literal["all"], seed: int
) -> list[tuple[str, str]]:
    """Every word's main definition before any word's second."""
    rows = sorted(
        definitions.itertuples(), key=lambda row: (row.rank, stable_hash(seed, "sense", row.word))
    )
    return [(row.word, row.text) for row in (rows if count == "all" else rows[:count])]
