"""Phase 3: a Random Forest that says whether a word is in a sentence, and its threshold."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from tqdm import tqdm

from lscg.focus.protocol import Vectors

Features = Literal["concat", "concat_cosine"]

_TREES_PER_STEP = 10


@dataclass(frozen=True)
class Head:
    forest: RandomForestClassifier
    features: Features
    threshold: float

    def scores(self, sentences: Vectors, words: Vectors) -> NDArray[np.float64]:
        """For each pair of rows, the probability that the word is in the sentence."""
        probabilities = self.forest.predict_proba(pair_features(sentences, words, self.features))
        # Threads add up the trees in any order; rounding keeps that out of ties and thresholds.
        return np.asarray(probabilities[:, 1].round(9))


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
