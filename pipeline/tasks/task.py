"""What a task is: cases, strategies, a scorer, and the schema of the rows between them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from pandera.pandas import DataFrameSchema

from lscg.llm.protocol import Engine
from lscg.strategies import Case, Prompts, Steering, Strategy, Transcript
from pipeline.params import Model
from pipeline.tasks import verdicts

Figures = Mapping[str, Any]


@dataclass(frozen=True)
class Cell:
    model: Model
    strategy: str
    size: int | None
    """Without one, the cases are all that the task has, whatever their pools' sizes."""
    sentences: int | None
    temperature: float
    seeds: range
    """The cases are asked once under each."""

    def __str__(self) -> str:
        return f"{self.model.title} {self.strategy}" + (f" f{self.size}" if self.size else "")


@dataclass(frozen=True)
class BatchStrategy:
    """A strategy that drives the engine itself, for all of a cell's cases at once."""

    run: Callable[[Sequence[Case], Steering, Engine], Sequence[Transcript]]
    filter: str | None = None
    needs: Sequence[str] = ()
    """The DVC stages whose outputs it reads."""


@dataclass(frozen=True)
class Task:
    """The defaults are those of a task that asks whether a text breaks any of its constraints."""

    cases: Callable[[Cell], pd.DataFrame]
    """A row for each case: `id`, `sentence`, its pool `words`, and whatever `read` needs."""
    strategies: Mapping[str, Strategy | BatchStrategy] = field(default_factory=verdicts.strategies)
    read: Callable[[Any, Transcript], Mapping[str, object]] = verdicts.read_trial
    """From a case and its calls to its row of results."""
    schema: DataFrameSchema = field(default_factory=lambda: verdicts.SCHEMA)
    """The columns of those rows that are kept."""
    scorer: Callable[[pd.DataFrame, float], Figures] = verdicts.score_trials
    """From a cell's rows and a level of confidence to its figures."""
    rates: Sequence[str] = ("accuracy",)
    """The figures that matter most."""
    steering: Steering = field(default_factory=lambda: Steering(Prompts()))
    """The prompts. A cell sets the answer mode, the sampling and the seed."""
    on_shortlist: str = "cot"
    """The strategy that a filter's name stands for."""
    needs: Sequence[str] = ()
    """The DVC stages whose outputs `cases` reads, for `lscg run` to build."""
