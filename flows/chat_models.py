"""`python -m flows.chat_models PART`: run and score one part of the study of chat models."""

import sys
from functools import partial

from flows.grid import run_grid
from flows.runner import run_grid_flow
from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.engines.check import context_windows
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.tables import write_json, write_table
from pipeline.tasks.chat_models import grid_of_part
from pipeline.tasks.verdicts import with_verdicts


def main(params: Params, name: str) -> None:
    part = required(params.chat_models, "chat_models").every_part[name]
    grid = grid_of_part(part, params)
    # A wrong name should not wait an hour for its turn.
    context_windows(part.models)

    def run() -> None:
        rows = with_verdicts(run_grid(grid, params))
        rows = rows.assign(strategy=rows["strategy"].map(part.title_of), pools=part.pools)
        write_json(grid.score(rows, params.score.confidence), paths.metrics(f"chat_models/{name}"))
        # The first seed alone: a paired test needs one verdict for each sentence.
        rows = rows.drop_duplicates(["model", "strategy", "size", "id"])
        outcomes = rows.filter(list(schemas.OUTCOMES.columns))
        write_table(outcomes, paths.chat_outcomes(name), schemas.OUTCOMES)

    run_grid_flow(grid, run)


if __name__ == "__main__":
    run_command(partial(main, name=sys.argv[1]))
