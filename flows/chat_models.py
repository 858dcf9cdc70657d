"""`python -m flows.chat_models`: the study of chat models, each part as a run of its own."""

from functools import partial

import pandas as pd

from flows.grid import run_grid
from flows.runner import run_grid_flow
from pipeline import paths
from pipeline.command import run_command
from pipeline.engines.check import context_windows
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.params.studies import Part
from pipeline.report.paired import study_tests
from pipeline.tables import write_json
from pipeline.tasks.chat_models import grid_of_part
from pipeline.tasks.grid import Grid
from pipeline.tasks.verdicts import with_verdicts


def main(params: Params) -> None:
    parts = required(params.chat_models, "chat_models").parts.values()
    grids = [grid_of_part(part, params) for part in parts]
    # A wrong name should not wait hours for its turn.
    context_windows([model for part in parts for model in part.models])
    tables: list[pd.DataFrame] = []

    def run(part: Part, grid: Grid) -> None:
        rows = run_grid(grid, params)
        tables.append(rows.assign(strategy=rows["strategy"].map(part.title_of), pools=part.pools))

    for part, grid in zip(parts, grids, strict=True):
        run_grid_flow(grid, partial(run, part, grid))

    metrics: dict[str, dict[str, dict[str, object]]] = {}
    for grid, rows in zip(grids, tables, strict=True):
        for model, strategies in grid.score(rows, params.score.confidence).items():
            for strategy, sizes in strategies.items():
                metrics.setdefault(model, {}).setdefault(strategy, {}).update(sizes)
    write_json(metrics, paths.metrics("chat_models"))
    trials = pd.concat(tables).drop_duplicates(["model", "strategy", "size", "id"])
    write_json(study_tests(with_verdicts(trials.reset_index())), paths.metrics("chat_tests"))


if __name__ == "__main__":
    run_command(main)
