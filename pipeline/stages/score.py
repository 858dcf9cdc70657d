"""Score a task's stored rows."""

from pipeline.params import Params
from pipeline.tables import write_json
from pipeline.tasks import grid_of


def main(params: Params, task: str) -> None:
    grid = grid_of(task, params)
    write_json(grid.score(grid.stored_rows(), params.score.confidence), grid.metrics)
