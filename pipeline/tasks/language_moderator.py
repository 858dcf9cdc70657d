"""Language Moderator (section 4.2): reword an invalid sentence, and leave a valid one alone."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from lscg.strategies import Transcript, asking
from pipeline import paths
from pipeline.moderator import scoring, verified
from pipeline.moderator.prompting import Outcome, moderator_steering, read_outcome
from pipeline.moderator.schemas import JUDGED, ROW
from pipeline.params import Judge, Moderator, Params
from pipeline.store.replies import Store
from pipeline.tasks import word_pools
from pipeline.tasks.grid import Grid, Judging
from pipeline.tasks.task import BatchStrategy, Task


def grid(params: Params) -> Grid:
    return grid_with(params.moderator, params)


def grid_with(settings: Moderator, params: Params) -> Grid:
    shared = settings.pools == "shared"
    task = Task(
        partial(word_pools.cases, shared=shared),
        {"simple": asking("question"), "verified": BatchStrategy(verified.rewrite)},
        _read,
        ROW,
        scoring.score_cell,
        scoring.RATES,
        moderator_steering(Path(settings.prompts)),
        on_shortlist="simple",
    )
    return Grid(
        "language-moderator",
        task,
        settings.models,
        settings.strategies,
        settings.seed,
        word_pools.inputs(params, "focusnet", shared=shared),
        paths.REWRITES,
        paths.metrics("moderator"),
        ("n_invalid", "n_valid", *scoring.RATES),
        scoring.caveats,
        Judging(partial(_open_judge, params.judge), "judge", paths.JUDGED, JUDGED),
        paths.OWN_MODERATOR_STRATEGIES,
    )


def _read(case: Any, transcript: Transcript) -> dict[str, object]:
    if isinstance(transcript, verified.Verified):
        outcome = transcript.outcome
    elif reply := transcript.deciding_reply:
        outcome = read_outcome(case.sentence, reply)
    else:
        outcome = Outcome("unchanged", case.sentence)
    pool = {"pool_id": case.pool_id} if hasattr(case, "pool_id") else {}
    return {"invalid": case.invalid, **pool, "source": case.sentence, **outcome._asdict()}


def _open_judge(settings: Judge, store: Store) -> Callable[[pd.DataFrame], pd.DataFrame]:
    # Imported late: deepeval takes seconds to load.
    from pipeline.judge.choice import open_judge
    from pipeline.moderator.judging import judge_rewrites

    return partial(judge_rewrites, judge=open_judge(settings, store))
