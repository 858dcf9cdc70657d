"""Recall of the labelled rule."""

import numpy as np
import pandas as pd

from lscg.seeding import generator_for

_DEPTHS = (1, 5, 10, 30)
_RESAMPLES = 2000


def score_ranks(ranks: pd.DataFrame, *, confidence: float) -> dict[str, float]:
    """Intervals resample whole rules, since a rule's texts are alike and some are repeats."""
    counts = ranks.groupby("rule").size().to_numpy()
    draws = generator_for("bootstrap").integers(len(counts), size=(_RESAMPLES, len(counts)))
    figures: dict[str, float] = {"n": len(ranks), "n_rules": len(counts)}
    for depth in _DEPTHS:
        found = (ranks["rank"] <= depth).groupby(ranks["rule"]).sum().to_numpy()
        recalls = found[draws].sum(axis=1) / counts[draws].sum(axis=1)
        low, high = np.quantile(recalls, [(1 - confidence) / 2, (1 + confidence) / 2]).tolist()
        key = f"recall_at_{depth}"
        figures |= {
            key: float(found.sum() / len(ranks)),
            f"{key}_ci_low": low,
            f"{key}_ci_high": high,
        }
    return figures
