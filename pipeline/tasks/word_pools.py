"""The test sentences with their pools of words, and the shortlists that DVC has made of those."""

from collections.abc import Collection

import pandas as pd

from lscg.errors import LscgError
from pipeline import paths, schemas
from pipeline.params import Cells, Params
from pipeline.tables import read_table
from pipeline.tasks.grid import Inputs
from pipeline.tasks.task import Cell

ORACLE = "oracle"


def cases(cell: Cell) -> pd.DataFrame:
    if cell.size is None:
        raise LscgError("the pools come in several sizes: give the strategy its `sizes`")
    return read_table(paths.pool(cell.size), schemas.POOL, cell.sentences)


def inputs(params: Params, *filters: str) -> Inputs:
    def check(settings: Cells) -> None:
        if missing := sorted(set(settings.sizes or ()) - set(params.pools.sizes)):
            raise LscgError(f"sizes {missing} not in pools.sizes, which has {params.pools.sizes}")
        if (settings.sentences or 0) > (most := params.holdout.sentences):
            raise LscgError(f"{settings.sentences} is more than holdout.sentences, which is {most}")

    return Inputs(filters, _shortlists, _stages, check)


def binding_words(pools: pd.DataFrame) -> list[list[str]]:
    if "binding" not in pools:
        raise LscgError("the oracle needs each case's `binding` words, which these cases lack")
    return [sorted(row.binding, key=list(row.words).index) for row in pools.itertuples()]


def _shortlists(name: str, pools: pd.DataFrame) -> list[list[str]]:
    if name == ORACLE:
        return binding_words(pools)
    shortlists = read_table(paths.shortlists(name), schemas.SHORTLISTS)
    kept = dict(shortlists.set_index(["size", "id"])["kept"].items())
    return [list(kept[len(row.words), row.id]) for row in pools.itertuples()]


def _stages(names: Collection[str]) -> list[str]:
    return ["pools", *(f"shortlist@{name}" for name in names if name != ORACLE)]
