"""The flows that `lscg serve` offers. Each reads params.yaml anew, and waits its turn."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import filelock
from prefect import Flow, flow
from prefect.client.schemas.objects import State
from prefect.states import Completed, Failed

from flows.artifacts import Publisher
from flows.grid import run_grid
from flows.repro import repro, wait_for_dvc
from flows.runner import is_news
from flows.schedule import run_name, skip_overdue_runs
from lscg.errors import LscgError
from pipeline import paths
from pipeline.command import load_params
from pipeline.params.reading import required
from pipeline.report.regressions import baseline_metrics, changes, current_metrics
from pipeline.report.results import cells, read_metrics
from pipeline.tasks import grid_of
from pipeline.tasks.choices import Choice, chosen, on_pools

Arguments = ParamSpec("Arguments")

_OWN = "own_"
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


def task_flow(task: str, attribute: str = "") -> Flow[..., State[None]]:
    def run(
        models: list[str] | None = None,
        strategies: list[str] | None = None,
        sizes: list[int] | None = None,
        sentences: int | None = None,
        url: str | None = None,
        seeds: int | None = None,
    ) -> None:
        """Run and score the task's grid in params.yaml, or a part of it.

        Args:
            models: Names of the task's models. Empty for all.
            strategies: Names of its strategies. Empty for all.
            sizes: Pool sizes, in place of each strategy's own.
            sentences: How many, in place of each strategy's own.
            url: A running server to attach to, such as http://127.0.0.1:30000/v1.
            seeds: How many times to run each cell, for the spread.
        """
        params = load_params()
        choice = Choice(
            models=models,
            strategies=strategies,
            sizes=sizes,
            sentences=sentences,
            url=url,
            seeds=seeds,
        )
        if task == "word-checker":
            params = on_pools(params, None, choice)
        grid = chosen(grid_of(task, params), choice)
        if stages := grid.stages():
            repro(*stages)
        run_grid(grid, params, judged=True)

    # A deployment finds its flow in this module by that name.
    run.__name__ = run.__qualname__ = attribute or _OWN + task
    return flow(name=task)(_unattended(run))


word_checker = task_flow("word-checker", "word_checker")
language_moderator = task_flow("language-moderator", "language_moderator")


def __getattr__(name: str) -> Flow[..., State[None]]:
    if not name.startswith(_OWN):
        raise AttributeError(name)
    return task_flow(name.removeprefix(_OWN))


@flow(name="dvc-repro", flow_run_name=run_name)
@_unattended
def dvc_repro(margin: float | None = None) -> None:
    """The whole pipeline. It fails if a rate drops, against the last commit, by over the margin.

    Args:
        margin: In place of `schedule.margin`.
    """
    skip_overdue_runs()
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
