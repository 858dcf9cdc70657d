"""Answer the requests under one size of pool, in each way."""

import asyncio

from lscg.rules.judge.head import head_in
from pipeline import paths, schemas
from pipeline.conditional_rules.trials import trials
from pipeline.engines.stored import stored_engine
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.rule_judge.states import stored_judge
from pipeline.store.replies import Store
from pipeline.tables import write_table


def main(params: Params, size: str) -> None:
    study = required(params.guard, "guard")
    with Store(paths.STORE) as store, stored_engine(store, study.model) as engine:
        rows = asyncio.run(trials(study, int(size), engine, stored_judge(head_in(None))))
    write_table(rows, paths.guard_trials(int(size)), schemas.GUARD_TRIALS)
