"""Paired tests: two strategies, or two models, on the same sentences and pools."""

from itertools import combinations
from typing import Any

import pandas as pd
from scipy.stats import binomtest, false_discovery_control, t

from lscg.llm.protocol import TOO_LONG
from pipeline.rates import variance_over_pools


def paired_tests(trials: pd.DataFrame, baselines: pd.DataFrame) -> pd.DataFrame:
    """McNemar's exact test for each two strategies of a model and size, on the sentences of both.

    On shared pools the baselines are left out, since theirs are other pools.
    `adjusted_p` allows for the number of tests, by Benjamini and Hochberg's method.
    """
    rows = []
    for (model, size), own in _answered(trials).groupby(["model", "size"]):
        others = None if "pool_id" in own else baselines[baselines["size"] == size]
        rows += [
            {"model": model, "size": size} | test for test in _between("strategy", own, others)
        ]
    return _adjusted(rows)


def study_tests(trials: pd.DataFrame) -> dict[str, Any]:
    """The same between a model's strategies and between a strategy's models, as nested figures.

    The column `pools` names each trial's kind of pools. Only trials of one kind are compared.
    """
    rows = [
        {"kind": fixed, "name": name, "size": size} | test
        for fixed, varied in (("model", "strategy"), ("strategy", "model"))
        for (_, name, size), own in _answered(trials).groupby(["pools", fixed, "size"], sort=False)
        for test in _between(varied, own.dropna(axis="columns", how="all"))
    ]
    nested: dict[str, Any] = {}
    for test in _adjusted(rows).to_dict("records"):
        sizes = nested.setdefault(f"by_{test.pop('kind')}", {}).setdefault(test.pop("name"), {})
        pair = f"{test.pop('first')}, {test.pop('second')}"
        sizes.setdefault(f"f{test.pop('size')}", {})[pair] = test
    return nested


def _answered(trials: pd.DataFrame) -> pd.DataFrame:
    """A cell in which no prompt fitted says nothing about the strategy."""
    cells = trials.groupby(["model", "strategy", "size"])
    return cells.filter(lambda cell: (cell["finish_reason"] != TOO_LONG).any())


def _between(
    column: str, trials: pd.DataFrame, others: pd.DataFrame | None = None
) -> list[dict[str, Any]]:
    """A test for each two values of the column. `others` are not compared with each other."""
    pools = trials.groupby("id")["pool_id"].first() if "pool_id" in trials else None
    right = {
        name: (cell["verdict"] == cell["invalid"]).set_axis(cell["id"])
        for name, cell in pd.concat([trials, others]).groupby(column, sort=False)
    }
    own = set(trials[column])
    return [
        {"first": first, "second": second} | mcnemar(right[first], right[second], pools)
        for first, second in combinations(right, 2)
        if first in own
    ]


def _adjusted(rows: list[dict[str, Any]]) -> pd.DataFrame:
    tests = pd.DataFrame(rows)
    return tests.assign(adjusted_p=false_discovery_control(tests["p"])) if rows else tests


def mcnemar(first: pd.Series, second: pd.Series, pools: pd.Series | None) -> dict[str, float]:
    first, second = first.align(second, join="inner")
    only_first, only_second = int((first & ~second).sum()), int((second & ~first).sum())
    disagreements = only_first + only_second
    p = binomtest(only_first, disagreements).pvalue if disagreements else 1.0
    if pools is not None:
        p = max(p, _p_over_pools(first.astype(int) - second.astype(int), pools))
    return {
        "n": len(first),
        "difference": (only_first - only_second) / len(first),
        "only_first": only_first,
        "only_second": only_second,
        "p": p,
    }


def _p_over_pools(differences: pd.Series, pools: pd.Series) -> float:
    """A t test of the mean difference, with the pools as its independent draws."""
    pools = pools[differences.index]
    if pools.nunique() < 2:
        return 1.0
    if not (variance := variance_over_pools(differences, pools)):
        return 0.0
    return float(2 * t.sf(abs(differences.mean()) / variance**0.5, pools.nunique() - 1))
