"""Running a grid inside a flow: each model in turn, and one task for each cell."""

import gc
import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import pandas as pd
from prefect import task
from prefect.cache_policies import NO_CACHE
from tqdm import tqdm

from flows.artifacts import Publisher
from flows.runner import work_is_done
from flows.sglang_engine import SglangEngine
from lscg.errors import LscgError
from pipeline import paths
from pipeline.engines import identity_of, open_engine
from pipeline.grid import AnyModel, Grid
from pipeline.params import Model
from pipeline.runs import Recorder, Run
from pipeline.store import Store
from pipeline.stored_engine import StoredEngine
from pipeline.tables import write_table

logger = logging.getLogger(__name__)


def write_grid(grid: Grid[AnyModel], path: Path) -> None:
    """The whole work of a stage's flow."""
    write_table(run_grid(grid), path, grid.schema)
    work_is_done.set()


def run_grid(grid: Grid[AnyModel], *, wait: bool = False) -> pd.DataFrame:
    """Every row of the grid, or an error. One model's failure does not cost the others their turn.

    With `wait`, it queues behind a run that is writing to the store.
    """
    # Or each full collection walks all of Prefect and pandas, while the server waits.
    gc.freeze()
    tables: list[pd.DataFrame] = []
    failures: list[str] = []
    with (
        Publisher() as publisher,
        Store(paths.STORE, wait=wait) as store,
        Recorder(grid.task, grid.title, len(grid.cells)) as recorder,
        tqdm(total=len(grid.cells), unit="cell") as bar,
    ):
        publisher.name(grid.title)
        publisher.progress(f"{grid.task}-progress", 0, len(grid.cells))
        for model, cells in grid.by_model():
            try:
                with _engine_of(model, store) as engine:
                    for cell in cells:
                        bar.set_description(name := f"{model.name} {cell.strategy} f{cell.size}")
                        rows = _as_task(name, partial(recorder.run_cell, grid, cell, engine))
                        tables.append(rows[[key for key in rows if key in grid.schema.columns]])
                        publisher.progress(f"{grid.task}-progress", len(tables), len(grid.cells))
                        bar.update()
            except LscgError as error:
                failures.append(f"{model.name}: {error}")
                if model is not grid.cells[-1].model:
                    logger.warning("%s. Going on with the next model", failures[-1])
        bar.close()
        recorder.save()
        _report(recorder.run, publisher)
        if failures:
            done = f"the grid is incomplete, with {len(tables)} of {len(grid.cells)} cells done. "
            raise LscgError(done + "\n".join(failures))
    return pd.concat(tables, ignore_index=True)


@contextmanager
def _engine_of(model: Model, store: Store) -> Iterator[StoredEngine]:
    if model.server is None:
        yield StoredEngine(store, identity_of(model), partial(open_engine, model))
    else:
        with closing(SglangEngine(model)) as launched:
            yield StoredEngine(store, identity_of(model), lambda: launched)


# The store is the cache: it holds single calls, so it also resumes a cell that was half done.
@task(name="cell", task_run_name="{name}", cache_policy=NO_CACHE)
def _as_task(name: str, step: partial[pd.DataFrame]) -> pd.DataFrame:
    return step()


def _report(run: Run, publisher: Publisher) -> None:
    summary = f"run {run.id}: {run.new_calls:,} new calls, {run.stored_calls:,} from the store"
    if run.cache_hit_rate is not None:
        summary += f", prefix cache hit rate {run.cache_hit_rate:.1%}"
    logger.info("%s", summary)
    if run.table:
        publisher.table(f"{run.task}-results", run.table, summary)
