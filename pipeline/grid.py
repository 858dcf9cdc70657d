"""A grid of model, strategy and pool size, whatever the task."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import pandas as pd
from pandera.pandas import DataFrameSchema

from pipeline.params import Model
from pipeline.stored_engine import StoredEngine

AnyModel = TypeVar("AnyModel", bound=Model)
Figures = Mapping[str, float | str | None]


@dataclass(frozen=True)
class Cell(Generic[AnyModel]):
    model: AnyModel
    strategy: str
    size: int


@dataclass(frozen=True)
class Grid(Generic[AnyModel]):
    task: str
    cells: Sequence[Cell[AnyModel]]
    run_cell: Callable[[Cell[AnyModel], StoredEngine], pd.DataFrame]
    """One row per sample. Columns beyond the schema's go only to the run's record."""
    figures: Callable[[pd.DataFrame], Figures]
    """A cell's row in the run's table."""
    schema: DataFrameSchema

    @property
    def title(self) -> str:
        models = dict.fromkeys(cell.model.name.split("/")[-1] for cell in self.cells)
        strategies = dict.fromkeys(cell.strategy for cell in self.cells)
        return f"{', '.join(models)}: {', '.join(strategies)}"

    def by_model(self) -> list[tuple[AnyModel, list[Cell[AnyModel]]]]:
        models = {cell.model.name: cell.model for cell in self.cells}.values()
        return [(model, [c for c in self.cells if c.model.name == model.name]) for model in models]


class _Sized(Protocol):
    @property
    def sizes(self) -> Sequence[int]: ...


def cells_of(
    models: Iterable[AnyModel], strategies: Iterable[tuple[str, _Sized]]
) -> list[Cell[AnyModel]]:
    columns = [(name, size) for name, settings in strategies for size in settings.sizes]
    return [Cell(model, name, size) for model in models for name, size in columns]
