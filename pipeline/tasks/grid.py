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
from pipeline import paths, plugins, schemas
from pipeline.params import Cells, Model
from pipeline.store.replies import Store
from pipeline.store.stored_engine import StoredEngine, Usage
from pipeline.tables import read_table
from pipeline.tasks.seeds import over_seeds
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
    check: Callable[[Cells], None] = lambda _: None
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
    strategies: Mapping[str, Cells]
    seed: int
    inputs: Inputs
    table: Path
    metrics: Path
    shown: Sequence[str] = ()
    """The figures of a run's table, if not all."""
    caveats: Callable[[Figures], list[str]] = lambda _: []
    """Why a cell's figures say little about the model's skill."""
    judging: Judging | None = None
    own_strategies: Path = paths.OWN_STRATEGIES

    def __post_init__(self) -> None:
        for name, settings in self.strategies.items():
            try:
                self.strategy(name)
                self.inputs.check(settings)
            except LscgError as error:
                raise LscgError(f"strategies.{name}: {error}") from None

    @property
    def title(self) -> str:
        models = (model.title.split("/")[-1] for model in self.models)
        return f"{', '.join(models)}: {', '.join(self.strategies)}"

    @cached_property
    def schema(self) -> DataFrameSchema:
        return schemas.with_keys(self.task.schema)

    def cells(self, model: Model) -> list[Cell]:
        return [
            Cell(
                model,
                name,
                size,
                own.sentences,
                own.temperature,
                range(self.seed, self.seed + own.seeds),
            )
            for name, own in self.strategies.items()
            for size in own.sizes or (None,)
        ]

    def strategy(self, name: str) -> Strategy | BatchStrategy:
        """`late` is the task's usual strategy on that filter's shortlist, `simple_late` another."""
        built_in, own, filters = (
            self.task.strategies,
            plugins.files_in(self.own_strategies),
            self.inputs.filters,
        )
        readings = [(name, None), *((name.removesuffix(f"_{one}"), one) for one in filters)]
        if name in filters and name not in (*built_in, *own):
            readings.insert(0, (self.task.on_shortlist, name))
        for base, named_filter in readings:
            if base in own and (base in built_in or base in filters):
                raise LscgError(f"the name of {own[base]} is taken")
            if base in own or base in built_in:
                found = built_in.get(base) or plugins.load(own[base], "STRATEGY", Strategy)
                found = replace(found, filter=named_filter or found.filter)
                if found.filter not in (None, *filters):
                    raise LscgError(f"it needs the filter {found.filter}, which {self.name} lacks")
                return found
        raise LscgError(f"unknown strategy; choose from {', '.join([*built_in, *own, *filters])}")

    def stages(self) -> list[str]:
        """The DVC stages that these cells need."""
        filters = {own for name in self.strategies if (own := self.strategy(name).filter)}
        stages = self.inputs.stages(sorted(filters))
        stages += [stage for name in self.strategies for stage in self.needs_of(name)]
        return stages + ([self.judging.needs] if self.judging else [])

    def needs_of(self, strategy: str) -> Sequence[str]:
        """The DVC stages that the strategy itself reads."""
        return found.needs if isinstance(found := self.strategy(strategy), BatchStrategy) else ()

    def run_cell(self, cell: Cell, engine: StoredEngine) -> pd.DataFrame:
        """A row for each case and seed. Columns beyond the schema's go only to the run's record."""
        with plugins.blaming_plugins():
            strategy, cases = self.strategy(cell.strategy), self.task.cases(cell)
            size, cases = cell.size or cases["words"].map(len).max(), cases.iloc[: cell.sentences]
            if strategy.filter:
                cases = cases.assign(words=self.inputs.shortlists(strategy.filter, cases))
            mode = getattr(cell.model, "answer_mode", None)
            rows = list(cases.itertuples())
            asked = [Case(sentence=row.sentence, words=list(row.words)) for row in rows]
            steering = replace(
                self.task.steering,
                answer_mode=mode or "tagged",
                temperature=cell.temperature,
                max_tokens=cell.model.max_tokens,
            )
            several = any(own.seeds > 1 for own in self.strategies.values())
            return pd.DataFrame(
                {
                    "model": cell.model.title,
                    **({"answer_mode": mode} if mode else {}),
                    "strategy": cell.strategy,
                    "size": size,
                    **({"seed": seed} if several else {}),
                    "id": row.id,
                    **self.task.read(row, transcript),
                    "calls": [engine.key_of(request) for request, _ in transcript.exchanges],
                }
                for seed in cell.seeds
                for row, transcript in zip(
                    rows, strategy.run(asked, replace(steering, seed=seed), engine), strict=True
                )
            )

    def figures(self, rows: pd.DataFrame, confidence: float) -> Figures:
        """A cell's figures. Over several seeds they are means, and the rates have their spread."""
        by_seed = [own for _, own in rows.groupby("seed")] if "seed" in rows else [rows]
        with plugins.blaming_plugins():
            scores = [self.task.scorer(own, confidence) for own in by_seed]
        return over_seeds(scores, self.task.rates)

    def summary(self, rows: pd.DataFrame, usage: Usage) -> dict[str, Any]:
        """A cell's row in a run's table."""
        figures = self.figures(rows, 0.95)
        scalars = [key for key, value in figures.items() if not isinstance(value, Mapping)]
        shown = [*self.shown, "seeds", *(f"{rate}_std" for rate in self.task.rates)]
        keys = [key for key in shown if key in figures] if self.shown else scalars
        return {
            **rows[_CELL].head(1).to_dict("records")[0],
            **{key.replace("ci_", "ci95_"): figures[key] for key in keys},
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
            figures = metrics[model][strategy][f"f{size}"] = self.figures(cell, confidence)
            for problem in self.caveats(figures):
                logger.warning("%s, %s, f%d: %s", model, strategy, size, problem)
        return metrics
