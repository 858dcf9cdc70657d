"""Rates of a yes-or-no judgement, with their intervals."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import binomtest, norm, t
from sklearn.metrics import precision_recall_fscore_support


def interval(count: int, total: int, confidence: float) -> tuple[float, float]:
    bounds = binomtest(count, total).proportion_ci(confidence, "wilson")
    return float(bounds.low), float(bounds.high)


def variance_over_pools(values: pd.Series, pools: pd.Series) -> float:
    """The variance of the values' mean, if only whole pools are independent of each other."""
    residuals = (values - values.mean()).groupby(pools).sum()
    return float(residuals.var() * len(residuals) / len(values) ** 2)


def clustered_interval(hits: pd.Series, pools: pd.Series, confidence: float) -> tuple[float, float]:
    """Wilson's interval at the effective sample size of Korn and Graubard (1998).

    Sentences that share a pool count for less, the more the pools' rates differ.
    """
    total, rate, clusters = len(hits), float(hits.mean()), pools.nunique()
    if clusters < 2:
        return 0.0, 1.0
    level = (1 + confidence) / 2
    z = norm.ppf(level)
    variance = variance_over_pools(hits, pools)
    allowed = rate * (1 - rate) * (z / t.ppf(level, clusters - 1)) ** 2
    effective = allowed / variance if variance * total > allowed else total
    centre = rate + z**2 / (2 * effective)
    half = z * np.sqrt(rate * (1 - rate) / effective + (z / (2 * effective)) ** 2)
    low, high = np.clip(np.array([centre - half, centre + half]) / (1 + z**2 / effective), 0, 1)
    return float(low), float(high)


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
