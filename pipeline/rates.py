"""Rates of a yes-or-no judgement, with their intervals."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support


def interval(count: int, total: int, confidence: float) -> tuple[float, float]:
    bounds = binomtest(count, total).proportion_ci(confidence, "wilson")
    return float(bounds.low), float(bounds.high)


def rate_figures(name: str, hits: ArrayLike, confidence: float) -> dict[str, float]:
    """The share of true values and its interval. A rate of nothing is 0, and could be anything."""
    count, total = np.count_nonzero(hits), np.size(hits)
    low, high = interval(int(count), total, confidence) if total else (0.0, 1.0)
    return {name: float(count / max(total, 1)), f"{name}_ci_low": low, f"{name}_ci_high": high}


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
