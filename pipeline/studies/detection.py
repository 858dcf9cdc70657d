"""Table 4: does a variant tell a word that is in a sentence from one that is not?"""

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import KNeighborsClassifier

from lscg.errors import LscgError
from lscg.focus.head import fit_forest
from lscg.words.wordlist import WordList
from pipeline.params import Head
from pipeline.studies.space import Pairs, Space, labels_of


def forest_verdicts(space: Space, train: Pairs, test: Pairs, head: Head) -> NDArray[np.bool_]:
    settings = head.model_dump(include={"trees", "max_depth", "min_samples_leaf", "seed"})
    forest = fit_forest(space.features(train, head.features), labels_of(train), **settings)
    # Threads add up the trees in any order; rounding keeps that out of ties.
    votes = forest.predict_proba(space.features(test, head.features))[:, 1].round(9)
    return np.asarray(votes > 0.5)


def knn_verdicts(
    space: Space, train: Pairs, test: Pairs, head: Head, *, neighbours: int
) -> NDArray[np.bool_]:
    if neighbours > 2 * len(train):
        raise LscgError(f"studies.ablation.neighbours is more than the {2 * len(train)} pairs")
    knn = KNeighborsClassifier(neighbours)
    knn.fit(space.features(train, head.features), labels_of(train))
    return np.asarray(knn.predict(space.features(test, head.features)))


def string_verdicts(test: Pairs) -> NDArray[np.bool_]:
    return np.array(
        [
            bool(WordList([word], match="stem").find(text))
            for text, both in test.items()
            for word in both
        ]
    )
