"""A judge's figures on one set. Intervals resample whole stories, documents or conversations."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import rankdata

from lscg.seeding import generator_for

_BINS = 10
_RESAMPLES = 1000

Truths = NDArray[np.bool_]
Chances = NDArray[np.float64]


def auc(violated: Truths, chances: Chances) -> float:
    """From ranks, which is quick enough to resample. A half where one class is missing."""
    positives, negatives = int(violated.sum()), int((~violated).sum())
    wins = rankdata(chances)[violated].sum() - positives * (positives + 1) / 2
    return float(wins / (positives * negatives)) if positives and negatives else 0.5


def calibration_error(violated: Truths, chances: Chances) -> float:
    """The mean gap between chance and frequency, in ten bins of equal width."""
    bins = np.minimum((chances * _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, weights=chances - violated)).sum() / len(chances))


def judge_figures(rows: pd.DataFrame, threshold: float, confidence: float) -> dict[str, float]:
    """`rows` has `group`, `violated` and `chance`. `wholly_right` is the share of the groups."""
    violated, chances = rows["violated"].to_numpy(bool), rows["chance"].to_numpy(float)
    flagged = chances >= threshold
    groups = list(rows.groupby("group").indices.values())

    def share(hits: Truths, among: Truths) -> float:
        return float((hits & among).sum() / max(among.sum(), 1))

    def f1(at: NDArray[np.intp]) -> float:
        return float(
            2 * (flagged & violated)[at].sum() / max(flagged[at].sum() + violated[at].sum(), 1)
        )

    measures: dict[str, Callable[[NDArray[np.intp]], float]] = {
        "auc": lambda at: auc(violated[at], chances[at]),
        "accuracy": lambda at: float((flagged == violated)[at].mean()),
        "precision": lambda at: share(violated[at], flagged[at]),
        "recall": lambda at: share(flagged[at], violated[at]),
        "f1": f1,
        "calibration_error": lambda at: calibration_error(violated[at], chances[at]),
    }
    draws = generator_for("bootstrap").integers(len(groups), size=(_RESAMPLES, len(groups)))
    samples = [np.concatenate([groups[number] for number in draw]) for draw in draws]
    is_right = np.array([(flagged == violated)[own].all() for own in groups])
    spreads = {
        name: (own(np.arange(len(rows))), list(map(own, samples))) for name, own in measures.items()
    }
    spreads["wholly_right"] = float(is_right.mean()), is_right[draws].mean(axis=1).tolist()
    figures: dict[str, float] = {"n": len(rows), "n_groups": len(groups)}
    for name, (value, resampled) in spreads.items():
        low, high = np.quantile(resampled, [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
        figures |= {name: value, f"{name}_ci_low": low, f"{name}_ci_high": high}
    return figures
