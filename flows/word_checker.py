"""The Word Checker flow: every model, strategy and pool size in params.yaml."""

from functools import partial

import pandas as pd
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from tqdm import tqdm

from flows.runner import run_flow
from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.engines import identity_of, open_engine
from pipeline.params import CheckerModel, Params, WordChecker
from pipeline.store import Store
from pipeline.stored_engine import StoredEngine
from pipeline.tables import write_table
from pipeline.word_checker import cells_of, run_cell

# The store is the cache: it holds single calls, so it also resumes a cell that was half done.
_cell_task = task(
    cache_policy=NO_CACHE, task_run_name="{cell.model.name} {cell.strategy} f{cell.size}"
)(run_cell)


@flow(name="word-checker")
def word_checker(models: list[CheckerModel], settings: WordChecker) -> None:
    trials = []
    with Store(paths.STORE) as store:
        for model in models:
            engine = StoredEngine(store, identity_of(model), partial(open_engine, model))
            for cell in (progress := tqdm(list(cells_of(model, settings)), unit="cell")):
                progress.set_description(f"{model.name} {cell.strategy} f{cell.size}")
                trials.append(_cell_task(cell, settings, engine))
    write_table(pd.concat(trials, ignore_index=True), paths.TRIALS, schemas.TRIALS)


def main(params: Params) -> None:
    run_flow(partial(word_checker, params.models, params.word_checker))


if __name__ == "__main__":
    run_command(main)
