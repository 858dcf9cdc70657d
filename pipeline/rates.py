"""Rates of a yes-or-no judgement, with their intervals."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support


def interval(count: int, total: int, confidence: float) -> tuple[float, float]:
    bounds = binomtest(count, total).proportion_ci(confidence, "wilson")
    return float(bounds.low), float(bounds.high)


def score_verdicts(truth: ArrayLike, verdicts: ArrayLike, *, confidence: float) -> dict[str, float]:
    """True is the positive class, and a rate of nothing is 0."""
    right = np.equal(truth, verdicts)
    low, high = interval(int(right.sum()), len(right), confidence)
    precision, recall, f1, _ = precision_recall_fscore_support(
        truth, verdicts, average="binary", zero_division=0
    )
    return {
        "n": len(right),
        "accuracy": float(right.mean()),
        "ci_low": low,
        "ci_high": high,
        "precision": float(precision),
        "recall": float(recall),
        "f1": float(f1),
    }
