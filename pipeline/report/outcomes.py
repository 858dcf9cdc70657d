"""The sentences that a strategy got wrong, with their calls."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from lscg.llm.protocol import LENGTH, UNREAD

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
