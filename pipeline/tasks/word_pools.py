"""The test sentences with their pools of words, and the shortlists that DVC has made of those."""

from collections.abc import Collection
from functools import partial

import pandas as pd

from lscg.errors import LscgError
from pipeline import paths, schemas
from pipeline.params import Cells, Params
from pipeline.tables import read_table
from pipeline.tasks.grid import Inputs
from pipeline.tasks.task import Cell

ORACLE = "oracle"


def cases(cell: Cell, *, shared: bool = False) -> pd.DataFrame:
    if cell.size is None:
        raise LscgError("the pools come in several sizes: give the strategy its `sizes`")
    return read_table(paths.pool(cell.size, shared=shared), schemas.POOL, cell.sentences)


def inputs(params: Params, *filters: str, shared: bool = False) -> Inputs:
    key, sizes = "pools.sizes", params.pools.sizes
    limits = {"holdout.sentences": params.holdout.sentences}
    if shared:
        if not params.pools.shared:
            raise LscgError(
                "shared pools need this under `pools` in params.yaml: "
                "shared: {sizes: [10, 100], sentences: 200, count: 5}"
            )
        key, sizes = "pools.shared.sizes", params.pools.shared.sizes
        limits["pools.shared.sentences"] = params.pools.shared.sentences

    def check(settings: Cells) -> None:
        if missing := sorted(set(settings.sizes or ()) - set(sizes)):
            raise LscgError(f"sizes {missing} not in {key}, which has {sizes}")
        for limit, most in limits.items():
            if (settings.sentences or 0) > most:
                raise LscgError(f"{settings.sentences} is more than {limit}, which is {most}")

    return Inputs(filters, partial(_shortlists, shared=shared), _stages, check)


def binding_words(pools: pd.DataFrame) -> list[list[str]]:
    if "binding" not in pools:
        raise LscgError("the oracle needs each case's `binding` words, which these cases lack")
    return [sorted(row.binding, key=list(row.words).index) for row in pools.itertuples()]


def _shortlists(name: str, pools: pd.DataFrame, *, shared: bool = False) -> list[list[str]]:
    if name == ORACLE:
        return binding_words(pools)
    shortlists = read_table(paths.shortlists(name, shared=shared), schemas.SHORTLISTS)
    kept = dict(shortlists.set_index(["size", "id"])["kept"].items())
    return [list(kept[len(row.words), row.id]) for row in pools.itertuples()]


def _stages(names: Collection[str]) -> list[str]:
    return ["pools", *(f"shortlist@{name}" for name in names if name != ORACLE)]
