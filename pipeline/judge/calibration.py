"""Measuring a judge against labelled pairs: its threshold on one part, its figures on the other."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy.stats import bootstrap, mannwhitneyu
from sklearn.metrics import roc_auc_score, roc_curve

from lscg.errors import LscgError
from lscg.seeding import stable_hash
from pipeline.judge import controls
from pipeline.judge.metric import Pair, Verdict

Judging = Callable[[Sequence[Pair]], list[Verdict]]

_CLEAR = ["same", "different"]
# metrics/judge.json keeps four decimals, and the threshold in it is the one that is used.
_STEPS = 10_000
_ADVICE = "Choose another judge.model or judge.threshold"


def split_pairs(
    pairs: pd.DataFrame, *, per_label: int, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A sample to set the threshold on and one to report on, with no group in both.

    In the second, `weight` is how many pairs of its half and label each one stands for.
    """
    pairs = pairs.drop_duplicates(["source", "rewrite"])
    order = [stable_hash(seed, pair.source, pair.rewrite) for pair in pairs.itertuples()]
    shuffled = pairs.iloc[np.argsort(np.array(order, dtype=np.uint64))]
    tunes = shuffled["group"].map(lambda group: stable_hash(seed, group) % 2 == 0).astype(bool)
    tuning = shuffled[tunes & shuffled["label"].isin(_CLEAR)].groupby("label").head(per_label)
    held_out = shuffled[~tunes].groupby("label").head(per_label)
    if not all(set(_CLEAR) <= set(part["label"]) for part in (tuning, held_out)):
        raise LscgError("judge.pairs has too few pairs: each half needs both same and different")
    weights = shuffled[~tunes]["label"].value_counts() / held_out["label"].value_counts()
    return tuning, held_out.assign(weight=held_out["label"].map(weights))


def scored(pairs: pd.DataFrame, judge: Judging) -> pd.DataFrame:
    """With the column `score`, which is NaN where the judge failed."""
    verdicts = judge(list(zip(pairs["source"], pairs["rewrite"], strict=True)))
    judged = pairs.assign(score=np.array([verdict.score for verdict in verdicts], dtype=float))
    if not set(_CLEAR) <= set(judged.dropna()["label"]):
        reason = next(verdict.reason for verdict in verdicts if verdict.score is None)
        raise LscgError(f"the judge gave too few usable verdicts to be measured: {reason}")
    return judged


def equal_error_threshold(tuning: pd.DataFrame) -> float:
    """Where it errs as often one way as the other, which is steadier than the best agreement."""
    usable = tuning.dropna()
    wrongly_passed, rightly_passed, thresholds = roc_curve(
        usable["label"] == "same", usable["score"], drop_intermediate=False
    )
    # The first threshold is infinite.
    best = 1 + np.argmin(np.abs(wrongly_passed - (1 - rightly_passed))[1:])
    return max(1, math.floor(float(thresholds[best]) * _STEPS)) / _STEPS


def agreement_figures(held_out: pd.DataFrame, threshold: float) -> dict[str, float]:
    """A failure of the judge is left out of the AUC, and counts as a disagreement."""
    clear = held_out[held_out["label"].isin(_CLEAR)]
    same = clear["label"] == "same"
    agrees = clear["score"].notna() & ((clear["score"] >= threshold) == same)
    figures = {
        "n": len(clear),
        "auc": _auc(clear),
        **_auc_interval(clear),
        "agreement": float(agrees.mean()),
        "threshold": threshold,
        "failures": int(clear["score"].isna().sum()),
        "passed_same": float((clear["score"] >= threshold)[same].mean()),
        "passed_different": float((clear["score"] >= threshold)[~same].mean()),
    }
    if len(disputed := _scores_of(held_out, "disputed")):
        figures |= {
            "n_disputed": len(disputed),
            "passed_disputed": float((disputed >= threshold).mean()),
            "auc_disputed": _auc(held_out[held_out["label"] != "different"]),
            "auc_all": _auc(held_out),
        }
    return figures


def checked_controls(judge: Judging, threshold: float) -> dict[str, float]:
    """For each kind of control, the share that the judge passes. Raises if one is wrong."""
    kinds = controls.MUST_FAIL | controls.MUST_PASS
    pairs = [pair for kind in kinds.values() for pair in kind]
    verdicts = dict(zip(pairs, judge(pairs), strict=True))
    scores = {pair: one.score for pair, one in verdicts.items() if one.score is not None}
    if failures := [verdicts[pair].reason for pair in pairs if pair not in scores]:
        raise LscgError(f"the judge gave no verdict on {len(failures)} controls: {failures[0]}")
    passed = {
        name: float(np.mean([scores[pair] >= threshold for pair in kind]))
        for name, kind in kinds.items()
    }
    wrong = [f"passes {name}" for name in controls.MUST_FAIL if passed[name] > 0]
    wrong += [f"does not pass {name}" for name in controls.MUST_PASS if passed[name] < 1]
    if wrong:
        raise LscgError(
            f"at threshold {threshold} the judge gets controls wrong: it {', '.join(wrong)}. "
            + _ADVICE
        )
    return passed


def _auc(pairs: pd.DataFrame) -> float:
    usable = pairs.dropna()
    same = usable["label"] == "same"
    return float(roc_auc_score(same, usable["score"], sample_weight=usable["weight"]))


def _auc_interval(clear: pd.DataFrame) -> dict[str, float]:
    """At 95%, by resampling each label's pairs."""
    samples = [_scores_of(clear, label) for label in _CLEAR]
    if min(map(len, samples)) < 2:
        return {}
    low, high = bootstrap(
        samples,
        lambda same, different, axis: (
            mannwhitneyu(same, different, axis=axis, method="asymptotic").statistic
        ),
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval
    comparisons = math.prod(map(len, samples))
    return {"auc_ci_low": float(low) / comparisons, "auc_ci_high": float(high) / comparisons}


def _scores_of(pairs: pd.DataFrame, label: str) -> pd.Series:
    return pairs.loc[pairs["label"] == label, "score"].dropna()
