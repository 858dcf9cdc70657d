"""The flow of violation detection: each strategy and pool size in `rules.violations`."""

from functools import partial

import pandas as pd
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from tqdm import tqdm

from flows.runner import run_flow
from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.config import required
from pipeline.engines import identity_of, open_engine
from pipeline.params import Params, RuleViolations
from pipeline.rules.violations import run_cell
from pipeline.store import Store
from pipeline.stored_engine import StoredEngine
from pipeline.tables import write_table

_cell_task = task(cache_policy=NO_CACHE, task_run_name="{strategy} f{size}")(run_cell)


@flow(name="rule-violations")
def rule_violations(settings: RuleViolations, seed: int) -> None:
    cells = [(name, size) for name, grid in settings.strategies.items() for size in grid.sizes]
    with Store(paths.STORE) as store:
        model = settings.model
        engine = StoredEngine(store, identity_of(model), partial(open_engine, model))
        trials = [_cell_task(*cell, settings, seed, engine) for cell in tqdm(cells, unit="cell")]
    write_table(pd.concat(trials, ignore_index=True), paths.RULE_TRIALS, schemas.TRIALS)


def main(params: Params) -> None:
    settings = required(params.rules, "rules").violations
    run_flow(partial(rule_violations, settings, required(params.rules, "rules").seed))


if __name__ == "__main__":
    run_command(main)
