"""The shape of params.yaml.

Values that change results have no default here, where DVC would not see them.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    model_validator,
)

from pipeline.params.cells import Cells as Cells
from pipeline.params.cells import PoolKind, Strategies
from pipeline.params.cells import StrategyGrid as StrategyGrid
from pipeline.params.guard import GuardStudy
from pipeline.params.models import CheckerModel as CheckerModel
from pipeline.params.models import Model as Model
from pipeline.params.models import RequestFields, Url
from pipeline.params.reading import Name, Positive, Section, Seed, Sizes
from pipeline.params.rule_judge import RuleJudge
from pipeline.params.studies import ChatModels, Rewriters, Studies

BUILT_IN_FILTERS = ("rag", "focusnet", "late")
BUILT_IN_TASKS = ("word-checker", "language-moderator", "word-extraction", "rule-violations")
# Later ones, which yield to a user's task of the same name.
STUDY_TASKS = ("small-models", "chat-moderator")
# The names of their sections and stages.
TASK_ALIASES = {
    "word_checker": "word-checker",
    "moderator": "language-moderator",
    "extraction": "word-extraction",
    "violations": "rule-violations",
}


def _existing_file(value: str) -> str:
    if not Path(value).is_file():
        origin = Path(f"data/origins/{value}.yaml")
        hint = f" (did you mean {origin}?)" if origin.is_file() else ""
        raise ValueError(f"there is no file {value!r}{hint}")
    return value


def _threshold(value: object) -> object:
    if value != "calibrated" and not (isinstance(value, int | float) and 0 < value <= 1):
        raise ValueError(f"{value!r} is neither calibrated nor a number above 0 and up to 1")
    return value


def _slug(value: str) -> str:
    """It names a stage and its files."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,59}", value):
        raise ValueError("a name has small letters, digits, - and _, and starts with a letter")
    if value in (
        *BUILT_IN_FILTERS,
        "oracle",
        "focus",
        "judge",
        "judge-calibration",
        *BUILT_IN_TASKS,
        *TASK_ALIASES,
    ):
        raise ValueError("that name is taken")
    return value


def _timezone(value: str) -> str:
    try:
        ZoneInfo(value)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{value!r} is not a time zone like UTC or Europe/Rome") from None
    return value


File = Annotated[str, AfterValidator(_existing_file)]
Slug = Annotated[str, AfterValidator(_slug)]


class Sources(Section):
    corpus: File
    definitions: File
    lemmas: NonNegativeInt = 0


class Holdout(Section):
    sample: Literal["seeded", "gem"]
    sentences: Annotated[int, Field(ge=2)]
    seed: Seed


class SharedPools(Section):
    sizes: Sizes
    sentences: Annotated[int, Field(ge=2)]
    count: Annotated[int, Field(ge=2, le=1000)]


class Pools(Section):
    sizes: Sizes
    checked: bool
    seed: Seed
    shared: SharedPools | None = None

    @property
    def shared_sizes(self) -> list[int]:
        return self.shared.sizes if self.shared else []


class CommonNet(Section):
    definitions: NonNegativeInt | Literal["all"]
    validation_share: Annotated[float, Field(gt=0, lt=1)]
    seed: Seed


class Embed(Section):
    encoder: Name


class Train(Section):
    embedding_size: PositiveInt
    learning_rate: Positive
    temperature: Positive
    epochs: PositiveInt
    batch_size: Annotated[int, Field(ge=2)]
    seed: Seed


class Head(Section):
    features: Literal["concat", "concat_cosine"]
    sentences: PositiveInt
    trees: PositiveInt
    max_depth: PositiveInt
    min_samples_leaf: PositiveInt
    target_recall: Annotated[float, Field(gt=0, le=1)]
    seed: Seed


class Rag(Section):
    top_k: PositiveInt


class Doubts(Section):
    """How the strategy `late` has a model decide the filter's doubtful words."""

    lowest_score: Annotated[float, Field(ge=-1, lt=1)]
    words: PositiveInt
    sentences: Annotated[int, Field(ge=4)]
    sizes: Sizes
    untrained_share: Annotated[float, Field(ge=0, lt=1)]


class Late(Section):
    hidden_size: PositiveInt
    embedding_size: PositiveInt
    learning_rate: Positive
    epochs: PositiveInt
    batch_size: PositiveInt
    hard_negatives: PositiveInt
    unseen_share: Annotated[float, Field(ge=0, lt=1)]
    pool_size: PositiveInt
    seed: Seed
    doubts: Doubts | None = None


class WordChecker(Section):
    strategies: Strategies
    judges: PositiveInt
    prompts: Name
    seed: Seed
    pools: PoolKind = "own"
    on_shortlist: Name = "cot"


class Moderator(Section):
    models: Annotated[list[Model], Field(min_length=1)]
    strategies: Strategies
    prompts: Name
    seed: Seed
    pools: PoolKind = "own"


class Judge(Section):
    metric: Literal["entailment", "geval"]
    model: Name
    threshold: Annotated[float | Literal["calibrated"], BeforeValidator(_threshold)]
    pairs: File
    pairs_per_label: PositiveInt
    seed: Seed
    fluency_model: Name | None = None
    url: Url | None = None
    max_tokens: PositiveInt | None = None
    revision: Name | None = None
    request: RequestFields = Field(default_factory=dict)
    concurrency: PositiveInt = 16
    timeout_s: Positive = 600
    attempts: PositiveInt = 8

    @model_validator(mode="after")
    def _server_fits_metric(self) -> Self:
        if self.metric == "geval" and not (self.url and self.max_tokens):
            raise ValueError("metric geval needs a url and max_tokens")
        if self.metric == "geval" and self.fluency_model:
            raise ValueError("fluency_model is for metric entailment")
        if self.metric == "entailment" and (self.url or self.max_tokens or self.request):
            raise ValueError("url, max_tokens and request are for metric geval")
        return self


class Score(Section):
    confidence: Annotated[float, Field(gt=0, lt=1)]


class Schedule(Section):
    cron: Name | None
    """`lscg serve` checks it, with the parser that will run it."""
    timezone: Annotated[Name, AfterValidator(_timezone)] = "UTC"
    margin: Annotated[float, Field(ge=0, le=1)]


class RuleFoCusNet(Section):
    """What replaces `train`'s settings, which are for 200 times as many rows."""

    learning_rate: Positive
    epochs: PositiveInt
    batch_size: Annotated[int, Field(ge=2)]


class RuleFilters(Section):
    sizes: Sizes
    focusnet: RuleFoCusNet
    encoders: list[Name] = Field(default_factory=list)


class RuleViolations(Section):
    model: CheckerModel
    k: Annotated[int, Field(ge=1, le=30)]
    strategies: Strategies


class Rules(Section):
    seed: Seed
    filters: RuleFilters
    violations: RuleViolations

    @model_validator(mode="after")
    def _shortlists_exist(self) -> Self:
        grid = self.violations.strategies.get("one_by_one")
        if grid and (missing := sorted(set(grid.sizes) - set(self.filters.sizes))):
            raise ValueError(f"one_by_one.sizes: {missing} not in rules.filters.sizes")
        return self


class OwnTask(Section):
    file: File
    """A labelled set, or Python that defines `TASK`."""
    constraints: Literal["words", "rules"] = "words"
    models: Annotated[list[CheckerModel], Field(min_length=1)] | None = None
    strategies: dict[Name, Annotated[Cells, BeforeValidator(lambda given: given or {})]] = Field(
        default_factory=dict
    )
    seed: Seed = 13


class Params(Section):
    sources: Sources
    holdout: Holdout
    pools: Pools
    commonnet: CommonNet
    embed: Embed
    train: Train
    head: Head
    rag: Rag
    models: Annotated[list[CheckerModel], Field(min_length=1)]
    word_checker: WordChecker
    moderator: Moderator
    judge: Judge
    score: Score
    # An older file without these still loads, and the first stage that needs one says so.
    late: Late | None = None
    studies: Studies | None = None
    chat_models: ChatModels | None = None
    rewriters: Rewriters | None = None
    rules: Rules | None = None
    rule_judge: RuleJudge | None = None
    guard: GuardStudy | None = None
    schedule: Schedule | None = None
    filters: dict[Slug, File] = Field(default_factory=dict)
    tasks: dict[Slug, OwnTask] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        lists: dict[str, Sequence[Model]] = {
            "models": self.models,
            "moderator.models": self.moderator.models,
        }
        lists |= {f"tasks.{name}.models": own.models or [] for name, own in self.tasks.items()}
        if self.studies and self.studies.models:
            lists["studies.models"] = self.studies.models
        if self.rewriters:
            lists["rewriters.models"] = self.rewriters.models
        if study := self.chat_models:
            lists["chat_models.moderator.models"] = study.moderator.models
            for key, parts in (("parts", study.parts), ("paper_parts", study.paper_parts)):
                lists |= {f"chat_models.{key}.{n}.models": own.models for n, own in parts.items()}
        for key, models in lists.items():
            if len({model.title for model in models}) < len(models):
                raise ValueError(f"{key}: a name is repeated; give one of those entries an alias")
        return self

    @property
    def filter_names(self) -> list[str]:
        return [*BUILT_IN_FILTERS, *self.filters]
