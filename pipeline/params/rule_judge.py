"""The shape of the section `rule_judge` of params.yaml."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from pipeline.params.models import Model
from pipeline.params.reading import Key, Name, Positive, Section, Seed, Sizes


class FilterTraining(Section):
    encoders: list[Name] = Field(default_factory=list)
    stories: PositiveInt
    conversations: PositiveInt
    rank: PositiveInt
    epochs: PositiveInt
    learning_rate: Positive


class HeadTraining(Section):
    model: Name
    layers: Sizes
    stories: PositiveInt
    clauses: PositiveInt
    conversations: PositiveInt
    hidden: PositiveInt
    ridge: Positive


class Measured(Section):
    """A judge and its samples. A smaller one is the start of a larger, and 0 leaves a set out."""

    model: Model | None = None
    """Without one, the trained judge."""
    asked: Literal["with_examples", "yes_or_no"] = "with_examples"
    stories: NonNegativeInt
    terms: NonNegativeInt
    stories_among_norms: NonNegativeInt
    conversations: NonNegativeInt
    norms_per_action: PositiveInt = 5
    guidelines_per_turn: PositiveInt = 5


class RuleJudge(Section):
    filter: FilterTraining
    head: HeadTraining
    judges: dict[Key, Measured]
    seed: Seed
