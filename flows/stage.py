"""`python -m flows.stage TASK`: a task's whole grid in params.yaml, as a DVC stage runs it."""

import sys
from functools import partial

from flows.grid import run_grid
from flows.runner import run_grid_flow
from pipeline import paths
from pipeline.command import run_command
from pipeline.params import Params
from pipeline.tables import write_table
from pipeline.tasks import grid_of
from pipeline.tasks.grid import Grid


def write_grid(grid: Grid, params: Params) -> None:
    rows = run_grid(grid, params, export=paths.replies(grid.name))
    write_table(rows, grid.table, grid.schema)


def main(task: str, params: Params) -> None:
    grid = grid_of(task, params)
    run_grid_flow(grid, partial(write_grid, grid, params))


if __name__ == "__main__":
    # A stage of a `foreach` passes its own name, such as task@tickets.
    run_command(partial(main, sys.argv[1].rpartition("@")[2]))
