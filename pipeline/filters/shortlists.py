"""Running a filter over the pools."""

import pandas as pd
from tqdm import tqdm

from lscg.focus.protocol import Filter

# The deepest rank that a metric reads.
_BEST = 30
# Bounds memory: a filter may hold features for every pair of sentence and word in a step.
_PAIRS_PER_STEP = 50_000


def shortlist_pools(
    constraint_filter: Filter, pools: pd.DataFrame, title: str = ""
) -> pd.DataFrame:
    step = max(1, _PAIRS_PER_STEP // pools["words"].map(len).max())
    starts = tqdm(range(0, len(pools), step), title, unit="batch", disable=not title)
    steps = (_shortlists(constraint_filter, pools.iloc[start : start + step]) for start in starts)
    return pd.concat(steps, ignore_index=True)


def _shortlists(constraint_filter: Filter, pools: pd.DataFrame) -> pd.DataFrame:
    rankings = constraint_filter.rank(list(pools["sentence"]), list(map(list, pools["words"])))
    rows: list[dict[str, object]] = []
    for pool, ranking in zip(pools.itertuples(), rankings, strict=True):
        kept = set(ranking.constraints[: ranking.kept])
        rows.append(
            {
                "size": len(pool.words),
                "id": pool.id,
                "best": ranking.constraints[:_BEST],
                # A mask over the pool (section 3.3), so the model learns nothing from the order.
                "kept": [word for word in pool.words if word in kept],
            }
        )
    return pd.DataFrame(rows)
