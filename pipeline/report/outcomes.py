"""Each sentence's outcome: paired tests between strategies, and the failures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import pandas as pd
from scipy.stats import binomtest, false_discovery_control, t

from lscg.llm.protocol import LENGTH, TOO_LONG, UNREAD
from pipeline.rates import variance_over_pools

# Keeps the page small at the paper's full grid.
FAILURES_PER_CELL = 25


@dataclass(frozen=True)
class Failure:
    model: str
    strategy: str
    size: int
    kind: str
    sentence: str
    binding: list[str]
    ending: str
    exchanges: list[tuple[str, str] | None]
    """Each call's prompt and reply, or None if the store no longer has it."""


def paired_tests(trials: pd.DataFrame, baselines: pd.DataFrame) -> pd.DataFrame:
    """McNemar's exact test for each two strategies of a model and size, on the sentences of both.

    On shared pools the baselines are left out, since theirs are other pools.
    `adjusted_p` allows for the number of tests, by Benjamini and Hochberg's method.
    """
    rows = []
    for (model, size), own in trials.groupby(["model", "size"]):
        # A cell in which no prompt fitted says nothing about the strategy.
        own = own.groupby("strategy").filter(lambda cell: (cell["finish_reason"] != TOO_LONG).any())
        pools = own.groupby("id")["pool_id"].first() if "pool_id" in own else None
        both = pd.concat([own, baselines[baselines["size"] == size]]) if pools is None else own
        right = {
            name: (cell["verdict"] == cell["invalid"]).set_axis(cell["id"])
            for name, cell in both.groupby("strategy", sort=False)
        }
        with_model = set(own["strategy"])
        rows += [
            {"model": model, "size": size, "first": first, "second": second}
            | _mcnemar(right[first], right[second], pools)
            for first, second in combinations(right, 2)
            if first in with_model
        ]
    tests = pd.DataFrame(rows)
    return tests.assign(adjusted_p=false_discovery_control(tests["p"])) if rows else tests


def _mcnemar(first: pd.Series, second: pd.Series, pools: pd.Series | None) -> dict[str, float]:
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


def wrong(trials: pd.DataFrame) -> pd.DataFrame:
    return trials[trials["verdict"] != trials["invalid"]]


def failures_of(
    trials: pd.DataFrame,
    pools_of: Callable[[int], pd.DataFrame],
    exchanges_of: Callable[[Sequence[str]], Mapping[str, tuple[str, str]]],
) -> list[Failure]:
    """The first failures of each cell, with their calls."""
    shown = wrong(trials).groupby(["model", "strategy", "size"]).head(FAILURES_PER_CELL)
    stored = exchanges_of([key for keys in shown["calls"] for key in keys])
    pools = {
        size: pools_of(size).set_index("id")[["sentence", "binding"]] for size in set(shown["size"])
    }
    kinds = {True: "false alarm", False: "miss", None: "no verdict"}
    return [
        Failure(
            row.model,
            row.strategy,
            row.size,
            kinds[row.verdict],
            pools[row.size]["sentence"][row.id],
            list(pools[row.size]["binding"][row.id]),
            row.finish_reason if row.finish_reason in (LENGTH, *UNREAD) else row.ending,
            [stored.get(key) for key in row.calls],
        )
        for row in shown.itertuples()
    ]
