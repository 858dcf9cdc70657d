"""Phase 3: a Random Forest that says whether a word is in a sentence, and its threshold."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from tqdm import tqdm

from lscg.focus.protocol import Vectors

Features = Literal["concat", "concat_cosine"]

_TREES_PER_STEP = 10
_ROWS_IN_CACHE = 2000


@dataclass(frozen=True)
class Head:
    forest: RandomForestClassifier
    features: Features
    threshold: float

    def scores(self, sentences: Vectors, words: Vectors) -> NDArray[np.float64]:
        """For each pair of rows, the probability that the word is in the sentence."""
        pairs = pair_features(sentences, words, self.features).astype(np.float32, copy=False)
        # Twice as fast as the forest's own method, which takes each tree through all the rows.
        steps = np.array_split(pairs, 1 + len(pairs) // _ROWS_IN_CACHE)
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            votes: NDArray[np.float64] = np.concatenate(list(threads.map(self._votes, steps)))
        # Rounding keeps the order of the sum out of ties and thresholds.
        return (votes / len(self.forest.estimators_)).round(9)

    def _votes(self, pairs: Vectors) -> NDArray[np.float64]:
        trees = [estimator.tree_ for estimator in self.forest.estimators_]
        return np.asarray(sum(tree.value[tree.apply(pairs), 0, 1] for tree in trees))


def pair_features(sentences: Vectors, words: Vectors, features: Features) -> Vectors:
    """The paper's concatenation, and on request the cosine, which a tree's splits can't form."""
    columns = [sentences, words]
    if features == "concat_cosine":
        columns.append((sentences * words).sum(axis=1, keepdims=True))
    return np.hstack(columns)


def fit_forest(
    pairs: Vectors,
    present: NDArray[np.bool_],
    *,
    trees: int,
    max_depth: int,
    min_samples_leaf: int,
    seed: int,
) -> RandomForestClassifier:
    forest = RandomForestClassifier(
        max_depth=max_depth,
        min_samples_leaf=min_samples_leaf,
        random_state=seed,
        n_jobs=-1,
        warm_start=True,
    )
    # Grown in steps only to show progress.
    with tqdm(total=trees, desc="forest", unit="tree") as progress:
        for grown in range(0, trees, _TREES_PER_STEP):
            step = min(_TREES_PER_STEP, trees - grown)
            forest.set_params(n_estimators=grown + step).fit(pairs, present)
            progress.update(step)
    return forest


def threshold_for_recall(scores_of_present: NDArray[np.float64], recall: float) -> float:
    """The highest threshold that keeps at least this share of the words that are present."""
    needed = max(1, math.ceil(round(recall * len(scores_of_present), 9)))
    return float(np.sort(scores_of_present)[-needed])
