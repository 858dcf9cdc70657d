"""The shape of the sections `studies`, `chat_models` and `rewriters` of params.yaml."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from pipeline.params.cells import Strategies
from pipeline.params.models import CheckerModel, Model
from pipeline.params.reading import Key, Name, Positive, Section, Seed, Sizes, distinct

Positives = Annotated[list[Positive], Field(min_length=1), AfterValidator(distinct)]


class Probes(Section):
    words: PositiveInt
    seed: Seed


class Ablation(Section):
    neighbours: PositiveInt
    candidates: Annotated[int, Field(ge=2)]
    seed: Seed


class NetworkGrid(Section):
    embedding_size: Sizes
    learning_rate: Positives
    temperature: Positives


class ForestGrid(Section):
    trees: Sizes
    max_depth: Sizes
    min_samples_leaf: Sizes


class Search(Section):
    folds: Annotated[int, Field(ge=2)]
    share: Annotated[float, Field(gt=0, le=1)]
    epochs: PositiveInt
    network: NetworkGrid
    forest: ForestGrid
    seed: Seed


class Extraction(Section):
    filters: Annotated[list[Name], Field(min_length=1), AfterValidator(distinct)]
    sizes: Sizes
    sentences: Annotated[int, Field(ge=2)]
    temperature: Annotated[float, Field(ge=0, le=2)]
    seeds: PositiveInt = 1
    seed: Seed


class Studies(Section):
    encoder: Name
    probes: Probes
    ablation: Ablation
    search: Search
    extraction: Extraction
    models: Annotated[list[CheckerModel], Field(min_length=1)] | None = None
    """Without any, the studies ask the default run's."""
    strategies: Strategies | None = None


class Part(Section):
    """A grid of Word Checker."""

    models: Annotated[list[CheckerModel], Field(min_length=1)]
    strategies: Strategies
    pools: Literal["shared", "own", "unchecked", "unseen"] = "shared"
    on_shortlist: Name = "cot"

    def title_of(self, strategy: str) -> str:
        """What the metrics call it."""
        return strategy if self.pools == "shared" else f"{strategy}_{self.pools}"


class ChatModerator(Section):
    models: Annotated[list[Model], Field(min_length=1)]
    strategies: Strategies


class ChatModels(Section):
    parts: Annotated[dict[Key, Part], Field(min_length=1)]
    paper_parts: dict[Key, Part] = Field(default_factory=dict)
    """Those that need the filter `paper_focusnet`, so that the others don't wait for it."""
    moderator: ChatModerator
    paper_encoder: Name
    seed: Seed

    @property
    def every_part(self) -> dict[str, Part]:
        return self.parts | self.paper_parts

    @model_validator(mode="after")
    def _cells_differ(self) -> Self:
        if both := sorted(self.parts.keys() & self.paper_parts.keys()):
            raise ValueError(f"parts and paper_parts both have the name {both[0]}")
        owners: dict[str, str] = {}
        for name, part in self.every_part.items():
            for cell in (
                f"{model.title}, {part.title_of(strategy)} at {size}"
                for model in part.models
                for strategy, own in part.strategies.items()
                for size in own.sizes
            ):
                if owners.setdefault(cell, name) != name:
                    raise ValueError(f"the parts {owners[cell]} and {name} both have {cell}")
        return self


class Rewriters(Section):
    models: Annotated[list[Model], Field(min_length=1)]
    sentences: PositiveInt
    threshold_sentences: PositiveInt
    """For the first model, whose threshold is set on more sentences than models are compared on."""
    size: PositiveInt
    precision: Annotated[float, Field(gt=0, le=1)]
    seed: Seed
