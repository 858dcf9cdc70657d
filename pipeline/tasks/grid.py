"""A task with the models, strategies and pool sizes that it runs on."""

import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from pandera.pandas import DataFrameSchema

from lscg.errors import LscgError
from lscg.strategies import Case, Strategy
from pipeline import schemas
from pipeline.params import Model, StrategyGrid
from pipeline.store.replies import Store, call_key
from pipeline.store.stored_engine import StoredEngine, Usage
from pipeline.tables import read_table
from pipeline.tasks.task import BatchStrategy, Cell, Figures, Task

_CELL = ["model", "strategy", "size"]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inputs:
    """What is built for a task before it runs: its cases, and their shortlists."""

    filters: Collection[str]
    shortlists: Callable[[str, pd.DataFrame], list[list[str]]]
    """What the named filter keeps of each case's pool."""
    stages: Callable[[Collection[str]], list[str]]
    """The DVC stages that make the cases, and the shortlists of these filters."""
    check: Callable[[StrategyGrid], None] = lambda _: None
    """Raises if there are no such cases."""


@dataclass(frozen=True)
class Judging:
    """A step between the replies and the scorer, with a stage of its own under DVC."""

    open: Callable[[Store], Callable[[pd.DataFrame], pd.DataFrame]]
    needs: str
    """The stage that prepares it."""
    table: Path
    schema: DataFrameSchema


@dataclass(frozen=True)
class Grid:
    name: str
    task: Task
    models: Sequence[Model]
    strategies: Mapping[str, StrategyGrid]
    seed: int
    inputs: Inputs
    table: Path
    metrics: Path
    shown: Sequence[str] = ()
    """The figures of a run's table."""
    caveats: Callable[[Figures], list[str]] = lambda _: []
    """Why a cell's figures say little about the model's skill."""
    judging: Judging | None = None

    def __post_init__(self) -> None:
        for name, settings in self.strategies.items():
            try:
                self.strategy(name)
                self.inputs.check(settings)
            except LscgError as error:
                raise LscgError(f"strategies.{name}: {error}") from None

    @property
    def title(self) -> str:
        models = (model.name.split("/")[-1] for model in self.models)
        return f"{', '.join(models)}: {', '.join(self.strategies)}"

    @cached_property
    def schema(self) -> DataFrameSchema:
        return schemas.with_keys(self.task.schema)

    def cells(self, model: Model) -> list[Cell]:
        return [
            Cell(model, name, size, settings.sentences, settings.temperature, self.seed)
            for name, settings in self.strategies.items()
            for size in settings.sizes
        ]

    def strategy(self, name: str) -> Strategy | BatchStrategy:
        """`late` is the task's usual strategy on that filter's shortlist, `simple_late` another."""
        known = self.task.strategies
        if name in known:
            return known[name]
        for own in self.inputs.filters:
            base = self.task.on_shortlist if name == own else name.removesuffix(f"_{own}")
            if base in known:
                return replace(known[base], filter=own)
        raise LscgError(
            f"unknown strategy; choose from {', '.join([*known, *self.inputs.filters])}"
        )

    def stages(self) -> list[str]:
        """The DVC stages that these cells need."""
        filters = {own for name in self.strategies if (own := self.strategy(name).filter)}
        return self.inputs.stages(sorted(filters)) + ([self.judging.needs] if self.judging else [])

    def run_cell(self, cell: Cell, engine: StoredEngine) -> pd.DataFrame:
        """A row for each case. Columns beyond the schema's go only to the run's record."""
        strategy, cases = self.strategy(cell.strategy), self.task.cases(cell).head(cell.sentences)
        if strategy.filter:
            cases = cases.assign(words=self.inputs.shortlists(strategy.filter, cases))
        mode = getattr(cell.model, "answer_mode", None)
        steering = replace(
            self.task.steering,
            answer_mode=mode or "tagged",
            temperature=cell.temperature,
            max_tokens=cell.model.max_tokens,
            seed=cell.seed,
        )
        rows = list(cases.itertuples())
        asked = [Case(sentence=row.sentence, words=list(row.words)) for row in rows]
        return pd.DataFrame(
            {
                "model": cell.model.name,
                **({"answer_mode": mode} if mode else {}),
                "strategy": cell.strategy,
                "size": cell.size,
                "id": row.id,
                **self.task.read(row, transcript),
                "calls": [call_key(engine.model, request) for request, _ in transcript.exchanges],
            }
            for row, transcript in zip(rows, strategy.run(asked, steering, engine), strict=True)
        )

    def summary(self, cell: Cell, rows: pd.DataFrame, usage: Usage) -> dict[str, Any]:
        """A cell's row in a run's table."""
        figures = self.task.scorer(rows, 0.95)
        return {
            "model": cell.model.name,
            "strategy": cell.strategy,
            "size": cell.size,
            **{key.replace("ci_", "ci95_"): figures[key] for key in self.shown if key in figures},
            "new_calls": usage.new_calls,
            "cache_hit_rate": usage.cache_hit_rate,
        }

    def stored_rows(self) -> pd.DataFrame:
        """The table that the scorer reads, as DVC's stages left it."""
        last = self.judging or self
        return read_table(last.table, last.schema)

    def score(self, rows: pd.DataFrame, confidence: float) -> dict[str, Any]:
        """Figures by model, strategy and size, as the metrics files have them."""
        metrics: dict[str, Any] = defaultdict(lambda: defaultdict(dict))
        for (model, strategy, size), cell in rows.groupby(_CELL, sort=False):
            figures = metrics[model][strategy][f"f{size}"] = self.task.scorer(cell, confidence)
            for problem in self.caveats(figures):
                logger.warning("%s, %s, f%d: %s", model, strategy, size, problem)
        return metrics
