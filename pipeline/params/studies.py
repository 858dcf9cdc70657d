"""The shape of the `studies` section of params.yaml."""

from typing import Annotated

from pydantic import AfterValidator, Field, PositiveInt

from pipeline.params.reading import Name, Positive, Section, Seed, Sizes, distinct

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
