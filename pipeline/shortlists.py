"""Running a filter over the pools."""

from collections.abc import Sequence

import pandas as pd
from tqdm import tqdm

from lscg.focus.protocol import Filter
from pipeline import paths, schemas
from pipeline.tables import read_table, write_table

# The deepest rank that a metric reads.
_BEST = 30
# Bounds memory: a filter may hold features for every pair of sentence and word in a step.
_PAIRS_PER_STEP = 50_000


def write_shortlists(name: str, constraint_filter: Filter, sizes: Sequence[int]) -> None:
    tables = []
    for size in sizes:
        pools = read_table(paths.pool(size), schemas.POOL)
        step = max(1, _PAIRS_PER_STEP // size)
        for start in tqdm(range(0, len(pools), step), desc=f"{name} f{size}", unit="batch"):
            tables.append(shortlist_pools(constraint_filter, pools.iloc[start : start + step]))
    write_table(pd.concat(tables, ignore_index=True), paths.shortlists(name), schemas.SHORTLISTS)


def shortlist_pools(constraint_filter: Filter, pools: pd.DataFrame) -> pd.DataFrame:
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
