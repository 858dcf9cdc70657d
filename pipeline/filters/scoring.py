"""How well a filter's shortlists hold the binding words."""

from collections.abc import Iterable, Sequence

import pandas as pd


def score_filter(pools: pd.DataFrame, shortlists: pd.DataFrame) -> dict[str, float]:
    """Score one filter at one pool size. Recall is over all binding words together."""
    rows = pools.merge(shortlists, on="id", how="left", validate="one_to_one")
    kept = rows["kept"].map(len)
    return {
        "n": len(rows),
        "recall_at_5": _recall(rows["binding"], (best[:5] for best in rows["best"])),
        "recall_at_30": _recall(rows["binding"], (best[:30] for best in rows["best"])),
        "kept": float(kept.mean()),
        "recall": _recall(rows["binding"], rows["kept"]),
        # The filter alone as Word Checker: whatever it keeps makes the sentence invalid.
        "accuracy": float(((kept > 0) == rows["invalid"]).mean()),
    }


def _recall(binding: pd.Series, shortlists: Iterable[Sequence[str]]) -> float:
    pairs = zip(binding, shortlists, strict=True)
    found = sum(len(set(words).intersection(shortlist)) for words, shortlist in pairs)
    return found / int(binding.map(len).sum())
