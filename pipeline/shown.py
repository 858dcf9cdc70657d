"""The words that a strategy is shown."""

from collections.abc import Callable

import pandas as pd

from pipeline import paths, schemas
from pipeline.tables import read_table

Shown = Callable[[pd.DataFrame, str | None], list[list[str]]]


def words_shown(pools: pd.DataFrame, filter_name: str | None) -> list[list[str]]:
    """For each pool, what a filter keeps of it."""
    if filter_name is None:
        return [list(words) for words in pools["words"]]
    if filter_name == "oracle":
        return [sorted(row.binding, key=list(row.words).index) for row in pools.itertuples()]
    shortlists = read_table(paths.shortlists(filter_name), schemas.SHORTLISTS)
    kept = dict(shortlists.set_index(["size", "id"])["kept"].items())
    return [list(kept[len(row.words), row.id]) for row in pools.itertuples()]
