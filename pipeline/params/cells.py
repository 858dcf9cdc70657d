"""The shape of a grid's strategies in params.yaml."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from pipeline.params.reading import Name, Section, Sizes

Temperature = Annotated[float, Field(ge=0, le=2)]
PoolKind = Literal["own", "shared"]


class Cells(Section):
    """A strategy's part of a grid. Without `sizes` and `sentences`, it takes every case."""

    sizes: Sizes | None = None
    sentences: PositiveInt | None = None
    temperature: Temperature = 0
    seeds: Annotated[int, Field(ge=1, le=1000)] = 1


class StrategyGrid(Cells):
    sizes: Sizes
    sentences: PositiveInt
    temperature: Temperature


Strategies = Annotated[dict[Name, StrategyGrid], Field(min_length=1)]
