"""Word Checker (section 4.1): does the sentence hold any word of its pool?"""

from functools import partial
from pathlib import Path

from lscg.strategies import Prompts, Steering
from pipeline import paths
from pipeline.params import Params
from pipeline.tasks import verdicts, word_pools
from pipeline.tasks.grid import Grid
from pipeline.tasks.task import Task


def grid(params: Params) -> Grid:
    settings = params.word_checker
    shared = settings.pools == "shared"
    steering = Steering(Prompts(Path(settings.prompts)), judges=settings.judges, pool_first=shared)
    return Grid(
        "word-checker",
        Task(partial(word_pools.cases, shared=shared), steering=steering),
        params.models,
        settings.strategies,
        settings.seed,
        word_pools.inputs(params, *params.filter_names, word_pools.ORACLE, shared=shared),
        paths.TRIALS,
        paths.metrics("word_checker"),
        verdicts.SHOWN,
        verdicts.caveats,
    )
