"""Word Checker with the studies' models, which are quick enough for every strategy."""

from dataclasses import replace

from lscg.errors import LscgError
from pipeline import paths
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.tasks.grid import Grid
from pipeline.tasks.word_checker import grid_with


def grid(params: Params) -> Grid:
    if not (strategies := required(params.studies, "studies").strategies):
        raise LscgError("params.yaml has no studies.strategies: copy it from lscg's own")
    settings = params.word_checker.model_copy(
        update={"strategies": strategies, "pools": "own", "on_shortlist": "cot"}
    )
    models = required(params.studies, "studies").models or params.models
    return replace(
        grid_with(settings, models, params),
        name="small-models",
        table=paths.SMALL_TRIALS,
        metrics=paths.metrics("small_models"),
    )
