"""`lscg run`: some cells of one task, built for, run and scored."""

import json
import logging
import os
import re
import sys
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from flows.grid import run_grid
from flows.repro import repro
from flows.runner import run_grid_flow
from lscg.errors import LscgError
from pipeline.command import run_command
from pipeline.commands.table_output import as_text, with_intervals
from pipeline.engines.check import context_windows
from pipeline.params import TASK_ALIASES, OwnTask, Params
from pipeline.report.results import cells
from pipeline.tables import rounded
from pipeline.tasks import grid_of, own
from pipeline.tasks.choices import Choice, chosen, on_pools, only_model_at
from pipeline.tasks.grid import Grid

logger = logging.getLogger("flows.run")


def main(arguments: dict[str, Any], params: Params) -> None:
    choice, task = Choice(**arguments), arguments["task"]
    if TASK_ALIASES.get(task, task) == "word-checker":
        params = on_pools(params, arguments.get("pools"), choice)
    elif arguments.get("pools"):
        raise LscgError(f"--pools is for word-checker, and not for {task}")
    whole = _grid(task, arguments["constraints"], params)
    if choice.url and not choice.models:
        choice.models = [only_model_at(choice.url, whole.models, choice.timeout)]
    grid = chosen(whole, choice)
    # A wrong name or address should not wait for a filter to be trained.
    context_windows(grid.models)
    # Nor should a mistake in cases that need no stage.
    if grid.stages() and not grid.inputs.stages([]):
        for cell in grid.cells(grid.models[0]):
            grid.task.cases(cell)
    tables: list[pd.DataFrame] = []

    def run() -> None:
        if stages := grid.stages():
            repro(*stages)
        tables.append(run_grid(grid, params, judged=True))

    run_grid_flow(grid, run)
    rows = [
        {"task": grid.name, "model": model, "strategy": strategy, "size": size, **figures}
        for model, strategies in grid.score(tables[0], params.score.confidence).items()
        for strategy, size, figures in cells(strategies)
    ]
    if arguments["format"] == "jsonl":
        print(*(json.dumps(rounded(row)) for row in rows), sep="\n")
    else:
        print(as_text(with_intervals(rows, grid.shown, grid.task.rates)))
    for model in grid.models:
        if model not in whole.models:
            entry = json.dumps(model.model_dump(exclude_defaults=True))
            logger.info("for `dvc repro` to use these replies, the task's models need: %s", entry)


def _grid(task: str, constraints: Any, params: Params) -> Grid:
    if task in params.tasks or not (Path(task).suffix and os.path.isfile(task)):
        return grid_of(task, params)
    name = re.sub(r"[^a-z0-9]+", "-", Path(task).stem.lower()).strip("-")[:60] or "own"
    return own.grid(name, OwnTask(file=task, constraints=constraints), params)


if __name__ == "__main__":
    run_command(partial(main, json.loads(sys.argv[1])))
