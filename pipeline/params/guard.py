"""The shape of the section `guard` of params.yaml."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from pipeline.params.models import Model
from pipeline.params.reading import Name, Section, Seed

# Two topics have five rules, and there are 400 topics.
PoolSize = Annotated[int, Field(ge=5, le=1000, multiple_of=5)]


class GuardStudy(Section):
    model: Model
    sizes: Annotated[list[PoolSize], Field(min_length=1)]
    system: Name
    """The application's own system message, to which the rules are added."""
    part: Literal["validation", "test"]
    requests: PositiveInt
    k: PositiveInt
    revisions: NonNegativeInt
    threshold: Annotated[float, Field(gt=0, lt=1)]
    largest_whole_pool: NonNegativeInt
    seed: Seed
