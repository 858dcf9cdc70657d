"""Section 5.1's searches, by cross-validation in which no word set is in two folds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold, ParameterGrid
from tqdm import tqdm

from lscg.errors import LscgError
from lscg.focus.head import fit_forest
from lscg.focus.protocol import Encoder, Vectors
from lscg.seeding import stable_hash
from pipeline.filters.focusnet_training import train_on
from pipeline.params import Train
from pipeline.params.studies import Search
from pipeline.studies.progress import Progress

Fold = tuple[NDArray[np.intp], NDArray[np.intp]]
Point = dict[str, Any]


def grouped_folds(word_sets: Iterable[Iterable[str]], *, folds: int, seed: int) -> list[Fold]:
    groups = [" ".join(sorted(words)) for words in word_sets]
    if len(set(groups)) < folds:
        raise LscgError(f"studies.search.folds is more than the {len(set(groups))} word sets")
    return list(GroupKFold(folds, shuffle=True, random_state=seed).split(groups, groups=groups))


def search_network(
    commonnet: pd.DataFrame, encoder: Encoder, settings: Search, batch_size: int, progress: Progress
) -> list[Point]:
    """Each point's accuracy, at the number of epochs that is best over its folds."""
    drawn = commonnet["words"].map(lambda words: stable_hash(settings.seed, *words) / 2**64)
    rows = commonnet[(commonnet["part"] == "train") & (drawn < settings.share)]
    fixed = {"epochs": settings.epochs, "batch_size": batch_size, "seed": settings.seed}

    def accuracies(point: Point, fold: Fold) -> list[float]:
        parts = pd.concat([rows.iloc[fold[0]], rows.iloc[fold[1]].assign(part="validation")])
        _, history = train_on(parts, encoder, Train(**point, **fixed))
        return [epoch.validation_accuracy for epoch in history]

    folds = grouped_folds(rows["words"], folds=settings.folds, seed=settings.seed)
    context = {"search": "network", "share": settings.share, **fixed}
    results = []
    for point, scores in _run(settings.network.model_dump(), folds, accuracies, context, progress):
        best = int(scores.mean(axis=0).argmax())
        results.append({**point, "epochs": best + 1, **_summary(scores[:, best])})
    return results


def search_forest(
    features: Vectors,
    present: NDArray[np.bool_],
    word_sets: Sequence[Sequence[str]],
    settings: Search,
    progress: Progress,
) -> list[Point]:
    def accuracies(point: Point, fold: Fold) -> list[float]:
        forest = fit_forest(features[fold[0]], present[fold[0]], **point, seed=settings.seed)
        return [float(forest.score(features[fold[1]], present[fold[1]]))]

    folds = grouped_folds(word_sets, folds=settings.folds, seed=settings.seed)
    context = {"search": "forest", "shape": features.shape, "seed": settings.seed}
    return [
        {**point, **_summary(scores[:, 0])}
        for point, scores in _run(
            settings.forest.model_dump(), folds, accuracies, context, progress
        )
    ]


def _run(
    grid: Mapping[str, Sequence[object]],
    folds: list[Fold],
    accuracies: Callable[[Point, Fold], list[float]],
    context: Mapping[str, object],
    progress: Progress,
) -> Iterable[tuple[Point, NDArray[np.float64]]]:
    """Each point of the grid, with a row of accuracies for each fold."""
    for point in tqdm(ParameterGrid(grid), desc=f"{context['search']} search", unit="point"):
        scores = [
            progress.scores([context, point, len(folds), number], partial(accuracies, point, fold))
            for number, fold in enumerate(folds)
        ]
        yield point, np.array(scores)


def _summary(by_fold: NDArray[np.float64]) -> dict[str, float]:
    return {"accuracy": float(by_fold.mean()), "deviation": float(by_fold.std(ddof=1))}
