"""Answer the requests under one size of pool, in each way."""

import asyncio
from contextlib import closing
from functools import partial

from lscg.rewrite.models import Models
from pipeline import paths, schemas
from pipeline.conditional_rules.trials import trials
from pipeline.engines import identity_of, open_engine
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.store.replies import Store
from pipeline.store.stored_engine import StoredEngine
from pipeline.tables import write_table


def main(params: Params, size: str) -> None:
    study = required(params.guard, "guard")
    model = study.model
    with (
        Store(paths.STORE) as store,
        closing(StoredEngine(store, identity_of(model), partial(open_engine, model))) as engine,
    ):
        rows = asyncio.run(trials(study, int(size), engine, Models(None, None)))
    write_table(rows, paths.guard_trials(int(size)), schemas.GUARD_TRIALS)
