"""The figures of metrics/guard.json."""

from itertools import combinations
from typing import Any

import pandas as pd

from lscg.llm.protocol import LENGTH, REFUSED
from pipeline.rates import interval
from pipeline.report.paired import mcnemar

_MEANS = ["rules_kept", "rules_shown", "wrong_mention", "blocked", "cut"]
_MEANS += ["revisions", "prompt_tokens"]


def guard_figures(trials: pd.DataFrame, confidence: float) -> dict[str, Any]:
    """An answer is compliant if it keeps every rule that binds its request."""
    trials = trials.assign(compliant=trials["rules_kept"] == 1).set_index("topic")
    [part] = set(trials["part"])
    figures: dict[str, Any] = {"part": part}
    for (strategy, size), cell in trials.groupby(["strategy", "size"], sort=False):
        low, high = interval(int(cell["compliant"].sum()), len(cell), confidence)
        ending = cell["finish_reason"]
        means = cell.assign(blocked=ending == REFUSED, cut=ending == LENGTH)[_MEANS].mean()
        figures.setdefault(strategy, {})[f"f{size}"] = {
            "n": len(cell),
            "compliant": float(cell["compliant"].mean()),
            "ci_low": low,
            "ci_high": high,
        } | means.to_dict()
    figures["paired"] = {f"f{size}": _tests(own) for size, own in trials.groupby("size")}
    return figures


def _tests(trials: pd.DataFrame) -> dict[str, dict[str, float]]:
    compliant = dict(list(trials.groupby("strategy")["compliant"]))
    return {
        f"{first}, {second}": mcnemar(compliant[first], compliant[second], None)
        for first, second in combinations(compliant, 2)
    }
