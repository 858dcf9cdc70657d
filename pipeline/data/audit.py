"""Checks of the tables as written, by the same rules that built them."""

from collections.abc import Iterable

import pandas as pd

from lscg.words.normalise import sentence_key
from lscg.words.wordlist import WordList, entries_in


def count_leaks(test_sentences: Iterable[str], training_texts: Iterable[str]) -> int:
    seen = set(map(sentence_key, set(training_texts)))
    return sum(sentence_key(sentence) in seen for sentence in test_sentences)


def share_of_sets_seen(test_sets: pd.Series, training_sets: pd.Series) -> float:
    """How many test sentences have concepts that another sentence was trained on, as a share."""
    seen = set(map(frozenset, training_sets))
    return sum(frozenset(concepts) in seen for concepts in test_sets) / len(test_sets)


def count_mislabelled(pools: pd.DataFrame) -> int:
    """Count the pools whose label or binding words disagree with the stem-or-lemma rule."""
    matcher = WordList(set().union(*pools["words"]), match="stem")
    wrong = 0
    for row in pools.itertuples():
        present = entries_in(matcher, row.sentence).intersection(row.words)
        wrong += present != set(row.binding) or bool(present) != row.invalid
    return wrong
