"""The flows that `lscg serve` offers. Each reads params.yaml anew, and waits its turn."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial, wraps
from typing import ParamSpec

import filelock
import pandas as pd
from prefect import flow
from prefect.client.schemas.objects import State
from prefect.runtime import flow_run
from prefect.states import Completed, Failed

from flows.artifacts import Publisher
from flows.choices import chosen_models, chosen_strategies
from flows.grid import run_grid
from flows.repro import repro, wait_for_dvc
from flows.runner import is_news
from lscg.errors import LscgError
from lscg.strategies import load_strategy
from pipeline import paths
from pipeline.config import required
from pipeline.grid import Cell
from pipeline.moderator.cells import moderator_grid
from pipeline.moderator.judging import judge_rewrites
from pipeline.moderator.scoring import judged_figures
from pipeline.moderator.threshold import read_threshold
from pipeline.params import Model, load_params
from pipeline.regressions import baseline_metrics, changes, current_metrics
from pipeline.report.results import cells, read_metrics
from pipeline.stored_engine import StoredEngine
from pipeline.word_checker import word_checker_grid

Arguments = ParamSpec("Arguments")

_SHOWN = {
    "word_checker": ("n", "accuracy", "ci_low", "ci_high", "precision", "recall", "unparsed"),
    "moderator": ("detected", "infraction_free", "semantically_valid", "true_negative"),
}

logger = logging.getLogger(__name__)


def _unattended(body: Callable[Arguments, None]) -> Callable[Arguments, State[None]]:
    """One run at a time in a workspace, whoever starts it. A known failure is just a message."""

    @wraps(body)
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> State[None]:
        logging.getLogger("flows").setLevel(logging.INFO)
        for name in ("prefect.flow_runs", "prefect.task_runs"):
            logging.getLogger(name).addFilter(is_news)
        try:
            paths.RUNS.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(paths.RUNS / "turn.lock"):
                wait_for_dvc()
                body(*args, **kwargs)
        except (LscgError, OSError) as error:
            logger.error("%s", error)
            return Failed(message=str(error))
        return Completed()

    return run


@flow(name="word-checker")
@_unattended
def word_checker(
    models: list[str] | None = None,
    strategies: list[str] | None = None,
    sizes: list[int] | None = None,
    sentences: int | None = None,
    url: str | None = None,
) -> None:
    """Word Checker, on the grid of params.yaml or a part of it.

    Args:
        models: Names from `models`. Empty for all.
        strategies: Names from `word_checker.strategies`. Empty for all.
        sizes: Pool sizes, in place of each strategy's own.
        sentences: How many, in place of each strategy's own.
        url: A running server to attach to, such as http://127.0.0.1:30000/v1.
    """
    params = load_params()
    settings = params.word_checker
    chosen = chosen_strategies(settings.strategies, strategies, sizes, sentences, params)
    grid = word_checker_grid(
        chosen_models(params.models, models, url),
        settings.model_copy(update={"strategies": chosen}),
    )
    filters = {load_strategy(name).filter for name in chosen} - {None, "oracle"}
    repro("pools", *sorted(f"shortlist_{name}" for name in filters))
    run_grid(grid, wait=True)


@flow(name="language-moderator")
@_unattended
def language_moderator(
    models: list[str] | None = None,
    strategies: list[str] | None = None,
    sizes: list[int] | None = None,
    sentences: int | None = None,
    url: str | None = None,
) -> None:
    """Language Moderator and its judge, on the grid of params.yaml or a part of it.

    Args:
        models: Names from `moderator.models`. Empty for all.
        strategies: Names from `moderator.strategies`. Empty for all.
        sizes: Pool sizes, in place of each strategy's own.
        sentences: How many, in place of each strategy's own.
        url: A running server to attach to, such as http://127.0.0.1:30000/v1.
    """
    # Imported late: deepeval takes seconds to load.
    from pipeline.judge.choice import open_judge

    params = load_params()
    settings = params.moderator
    chosen = chosen_strategies(settings.strategies, strategies, sizes, sentences, params)
    update = {"models": chosen_models(settings.models, models, url), "strategies": chosen}
    grid = moderator_grid(settings.model_copy(update=update))
    repro("pools", "judge", *["shortlist_focusnet"] * ("focusnet" in chosen))
    judge_in = cache(partial(open_judge, params.judge))

    def judged(cell: Cell[Model], engine: StoredEngine) -> pd.DataFrame:
        return judge_rewrites(grid.run_cell(cell, engine), judge_in(engine.store))

    figures = partial(judged_figures, threshold=read_threshold())
    run_grid(replace(grid, run_cell=judged, figures=figures), wait=True)


@flow(
    name="dvc-repro",
    flow_run_name=lambda: f"dvc repro {flow_run.scheduled_start_time:%Y-%m-%d %H:%M}",
)
@_unattended
def dvc_repro(margin: float | None = None) -> None:
    """The whole pipeline. It fails if a rate drops, against the last commit, by over the margin.

    Args:
        margin: In place of `schedule.margin`.
    """
    if margin is None:
        margin = required(load_params().schedule, "schedule").margin
    if not 0 <= margin <= 1:
        raise LscgError(f"margin: {margin} is not from 0 to 1")
    before = baseline_metrics()
    repro()
    diff = changes(before, current_metrics(), margin)
    drops = [change for change in diff if change.dropped]
    summary = f"{len(diff)} metrics changed, and {len(drops)} dropped by more than {margin}"
    with Publisher() as publisher:
        rows = [change._asdict() for change in diff] or [{"metric": "none changed"}]
        publisher.table("metrics-diff", rows, summary)
        for task, names in _SHOWN.items():
            rows = [
                {"model": model, "strategy": strategy, "size": size} | {n: cell[n] for n in names}
                for model, strategies in read_metrics(paths.metrics(task)).items()
                for strategy, size, cell in cells(strategies)
            ]
            publisher.table(f"{task.replace('_', '-')}-metrics", rows, f"`{paths.metrics(task)}`")
    logger.info("%s", summary)
    if drops:
        worst = drops[0]
        raise LscgError(f"{summary}. The worst is {worst.metric}, from {worst.old} to {worst.new}")
