"""The study of chat models: a grid of Word Checker for each part, on its own kind of pools."""

from dataclasses import replace
from functools import partial

import pandas as pd

from lscg.errors import LscgError
from pipeline import paths, schemas
from pipeline.data.shared_pools import build_shared_pools
from pipeline.filters import open_filter
from pipeline.filters.late_data import unseen_pools
from pipeline.filters.shortlists import shortlist_pools
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.params.studies import Part
from pipeline.tables import read_table, read_words
from pipeline.tasks.grid import Grid
from pipeline.tasks.task import Cell
from pipeline.tasks.word_checker import grid_with
from pipeline.tasks.word_pools import ORACLE, binding_words

PAPER_FILTER = "paper_focusnet"


def grid_of_part(part: Part, params: Params) -> Grid:
    settings = params.word_checker.model_copy(
        update={
            "strategies": {},
            "pools": "own" if part.pools in ("own", "unseen") else "shared",
            "on_shortlist": part.on_shortlist,
            "seed": required(params.chat_models, "chat_models").seed,
        }
    )
    grid = grid_with(settings, part.models, params)
    cases = {"unchecked": _unchecked, "unseen": _unseen}.get(part.pools)

    def shortlists(name: str, pools: pd.DataFrame) -> list[list[str]]:
        if not cases and name != PAPER_FILTER:
            return grid.inputs.shortlists(name, pools)
        if name == ORACLE:
            return binding_words(pools)
        opened = open_filter(name, sorted(set().union(*pools["words"])), params.filters)
        return list(shortlist_pools(opened, pools)["kept"])

    return replace(
        grid,
        name="chat-models",
        task=replace(grid.task, cases=partial(cases, params)) if cases else grid.task,
        strategies=part.strategies,
        inputs=replace(
            grid.inputs, filters=[*grid.inputs.filters, PAPER_FILTER], shortlists=shortlists
        ),
    )


def _unchecked(params: Params, cell: Cell) -> pd.DataFrame:
    """The shared pools as the paper's code would fill them: a valid one may hold a match."""
    shared = required(params.pools.shared, "pools.shared")
    [pools] = build_shared_pools(
        read_table(paths.HOLDOUT, schemas.HOLDOUT),
        read_words(paths.VOCABULARY),
        **shared.model_copy(update={"sizes": [cell.size]}).model_dump(),
        checked=False,
        seed=params.pools.seed,
        extra_words=read_words(paths.LEMMAS),
    ).values()
    return pools


def _unseen(params: Params, cell: Cell) -> pd.DataFrame:
    holdout, unseen = read_table(paths.HOLDOUT, schemas.HOLDOUT), read_words(paths.UNSEEN_WORDS)
    size = cell.size or 0
    if not (pools := unseen_pools(holdout, unseen, sizes=[size], seed=params.pools.seed)):
        raise LscgError(f"late.unseen_share leaves too few words for a pool of {size}")
    return pools[size]
