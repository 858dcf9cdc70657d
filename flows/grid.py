"""The body of every task's flow: each model in turn, and a Prefect task for each cell."""

import gc
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from prefect import task
from prefect.cache_policies import NO_CACHE
from tqdm import tqdm

from flows.artifacts import Publisher
from lscg.errors import LscgError
from pipeline import paths
from pipeline.params import Params
from pipeline.store.replies import Store
from pipeline.store.runs import Recorder, Run
from pipeline.store.stored_engine import Usage
from pipeline.tables import validated
from pipeline.tasks.grid import Grid
from pipeline.tasks.overlap import pending_cells
from pipeline.tasks.task import Cell

logger = logging.getLogger(__name__)


def run_grid(
    grid: Grid, params: Params, *, judged: bool = False, export: Path | None = None
) -> pd.DataFrame:
    """Every row of the grid, or an error. One model's failure does not cost the others their turn.

    With `judged`, a task's judge marks each cell as it finishes. `export` gets the calls used.
    """
    # Or each full collection walks all of Prefect and pandas, while the server waits.
    gc.freeze()
    tables: list[pd.DataFrame] = []
    failures: list[str] = []
    total = sum(len(grid.cells(model)) for model in grid.models)
    with (
        Publisher() as publisher,
        Store(paths.STORE, export=export) as store,
        Recorder(grid.name, grid.title, total, **_provenance(grid, params)) as recorder,
        tqdm(total=total, unit="cell") as bar,
    ):
        judging = grid.judging if judged else None
        judge = judging.open(store) if judging else None
        schema = (judging or grid).schema

        def finish(cell: Cell, usage: Usage, rows: Callable[[], pd.DataFrame]) -> None:
            bar.set_description(str(cell))
            samples = rows()
            samples = judge(samples) if judge else samples
            kept = [name for name in samples if name in schema.columns]
            tables.append(validated(samples[kept], schema, cell))
            recorder.add_cell(samples, grid.summary(samples, usage))
            publisher.progress(f"{grid.name}-progress", len(tables), total)
            bar.update()

        publisher.name(grid.title)
        publisher.progress(f"{grid.name}-progress", 0, total)
        for model in grid.models:
            try:
                with pending_cells(grid, model, store, recorder.count) as cells:
                    for pending in cells:
                        _as_task(str(pending.cell), partial(finish, *pending))
            except LscgError as error:
                failures.append(f"{model.title}: {error}")
                if model is not grid.models[-1]:
                    logger.warning("%s. Going on with the next model", failures[-1])
        bar.close()
        recorder.save()
        _report(recorder.run, publisher)
        if failures:
            done = f"the grid is incomplete, with {len(tables)} of {total} cells done. "
            raise LscgError(done + "\n".join(failures))
    return pd.concat(tables, ignore_index=True)


# The store is the cache: it holds single calls, so it also resumes a cell that was half done.
@task(name="cell", task_run_name="{name}", cache_policy=NO_CACHE)
def _as_task(name: str, step: Callable[[], None]) -> None:
    step()


def _provenance(grid: Grid, params: Params) -> dict[str, Any]:
    return {
        "seed": grid.seed,
        "models": [model.model_dump(mode="json") for model in grid.models],
        "strategies": {name: own.model_dump() for name, own in grid.strategies.items()},
        "params": params.model_dump(mode="json"),
    }


def _report(run: Run, publisher: Publisher) -> None:
    summary = f"run {run.id}: {run.new_calls:,} new calls, {run.stored_calls:,} from the store"
    if run.cache_hit_rate is not None:
        summary += f", prefix cache hit rate {run.cache_hit_rate:.1%}"
    logger.info("%s", summary)
    if run.table:
        publisher.table(f"{run.task}-results", run.table, summary)
