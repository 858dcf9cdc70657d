"""The Language Moderator flow: every model, strategy and pool size in params.yaml."""

from functools import partial

import pandas as pd
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from tqdm import tqdm

from flows.runner import run_flow
from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.engines import identity_of, open_engine
from pipeline.moderator.cells import cells_of, run_cell
from pipeline.params import Moderator, Params
from pipeline.store import Store
from pipeline.stored_engine import StoredEngine
from pipeline.tables import write_table

# The store is the cache: it holds single calls, so it also resumes a cell that was half done.
_cell_task = task(
    cache_policy=NO_CACHE, task_run_name="{cell.model.name} {cell.strategy} f{cell.size}"
)(run_cell)


@flow(name="language-moderator")
def moderator(settings: Moderator) -> None:
    rewrites = []
    with Store(paths.STORE) as store:
        for model in settings.models:
            engine = StoredEngine(store, identity_of(model), partial(open_engine, model))
            for cell in (progress := tqdm(list(cells_of(model, settings)), unit="cell")):
                progress.set_description(f"{model.name} {cell.strategy} f{cell.size}")
                rewrites.append(_cell_task(cell, settings, engine))
    write_table(pd.concat(rewrites, ignore_index=True), paths.REWRITES, schemas.REWRITES)


def main(params: Params) -> None:
    run_flow(partial(moderator, params.moderator))


if __name__ == "__main__":
    run_command(main)
