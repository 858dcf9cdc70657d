"""Word Checker (section 4.1): does the sentence hold any word of its pool?"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lscg.strategies import Prompts, Steering, Strategy
from pipeline import paths
from pipeline.params import Model, Params, WordChecker
from pipeline.tasks import doubtful_words, verdicts, word_pools
from pipeline.tasks.grid import Grid
from pipeline.tasks.task import BatchStrategy, Task


def grid(params: Params) -> Grid:
    return grid_with(params.word_checker, params.models, params)


def grid_with(settings: WordChecker, models: Sequence[Model], params: Params) -> Grid:
    shared = settings.pools == "shared"
    strategies: dict[str, Strategy | BatchStrategy] = {**verdicts.strategies()}
    if params.late and params.late.doubts:
        strategies["late"] = doubtful_words.strategy(params.late.doubts)
    task = Task(
        partial(word_pools.cases, shared=shared),
        strategies,
        steering=Steering(
            Prompts(Path(settings.prompts)), judges=settings.judges, pool_first=shared
        ),
        on_shortlist=settings.on_shortlist,
    )
    return Grid(
        "word-checker",
        task,
        models,
        settings.strategies,
        settings.seed,
        word_pools.inputs(params, *params.filter_names, word_pools.ORACLE, shared=shared),
        paths.TRIALS,
        paths.metrics("word_checker"),
        verdicts.SHOWN,
        verdicts.caveats,
    )
