"""`python -m flows.stage TASK`: a task's whole grid in params.yaml, as a DVC stage runs it."""

import sys
from functools import partial

from prefect import flow

from flows.grid import run_grid
from flows.runner import run_flow, work_is_done
from pipeline.command import run_command
from pipeline.params import Model, Params, StrategyGrid
from pipeline.tables import write_table
from pipeline.tasks import grid_of
from pipeline.tasks.grid import Grid


def write_grid(grid: Grid) -> None:
    # The parameters are there for Prefect's UI to show.
    @flow(name=grid.name, validate_parameters=False)
    def run(models: list[Model], strategies: dict[str, StrategyGrid], seed: int) -> None:
        write_table(run_grid(grid), grid.table, grid.schema)
        work_is_done.set()

    run(list(grid.models), dict(grid.strategies), grid.seed)


def main(task: str, params: Params) -> None:
    run_flow(partial(write_grid, grid_of(task, params)))


if __name__ == "__main__":
    run_command(partial(main, sys.argv[1]))
