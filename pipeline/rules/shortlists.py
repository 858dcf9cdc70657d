"""Running a filter over the pools of the test texts."""

from collections.abc import Iterator, Sequence

import pandas as pd

from lscg.focus.protocol import Filter
from pipeline.rules.cases import pool_of

# More than a strategy asks about.
LONGEST_SHORTLIST = 30
# Bounds the memory of FoCusNet's features.
_TEXTS_PER_STEP = 64


def shortlist_cases(
    rule_filter: Filter, rules: Sequence[str], cases: pd.DataFrame, sizes: Sequence[int], seed: int
) -> Iterator[dict[str, object]]:
    """For each text and size, the rank of its own rule and the best rules."""
    rows = list(cases.itertuples())
    for start in range(0, len(rows), _TEXTS_PER_STEP):
        asked = [(row, size) for row in rows[start : start + _TEXTS_PER_STEP] for size in sizes]
        pools = [pool_of(row.rule, rules, size, seed=seed) for row, size in asked]
        rankings = rule_filter.rank([row.text for row, _ in asked], pools)
        for (row, size), ranking in zip(asked, rankings, strict=True):
            yield {
                "size": size,
                "id": row.id,
                "rank": ranking.constraints.index(row.rule) + 1,
                "best": ranking.constraints[:LONGEST_SHORTLIST],
            }
