"""A grid as chosen in the UI's form or with `lscg run`, from the settings of params.yaml."""

import os
from dataclasses import replace

from pydantic import BaseModel, ValidationError

from lscg.errors import LscgError
from lscg.llm.http import HttpEngine
from pipeline.engines import API_KEY_VARIABLE
from pipeline.params import Model
from pipeline.params.reading import described
from pipeline.tasks.grid import Grid


class Choice(BaseModel):
    """What is not given stays as params.yaml has it."""

    models: list[str] | None = None
    url: str | None = None
    answer_mode: str | None = None
    max_tokens: int | None = None
    strategies: list[str] | None = None
    sizes: list[int] | None = None
    sentences: int | None = None
    temperature: float | None = None
    seeds: int | None = None


def chosen(grid: Grid, choice: Choice) -> Grid:
    """A model or a strategy that params.yaml lacks takes its settings from the first one there."""
    changes = choice.model_dump(include={"sentences", "temperature", "seeds"}, exclude_none=True)
    changes |= {"sizes": sorted(set(choice.sizes))} if choice.sizes else {}
    first = next(iter(grid.strategies.values()))
    try:
        models = [_model(grid, name, choice) for name in dict.fromkeys(choice.models or ())]
        return replace(
            grid,
            models=models or [_model(grid, model.name, choice) for model in grid.models],
            strategies={
                name: grid.strategies.get(name, first).with_(changes)
                for name in choice.strategies or grid.strategies
            },
        )
    except ValidationError as error:
        raise LscgError(f"in what was chosen:{described(error)}") from None


def only_model_at(url: str) -> str:
    try:
        Model(name="any", engine="http", url=url, max_tokens=1)
    except ValidationError as error:
        raise LscgError(f"in what was chosen:{described(error)}") from None
    return HttpEngine(url, None, api_key=os.environ.get(API_KEY_VARIABLE)).model


def _model(grid: Grid, name: str, choice: Choice) -> Model:
    changes = choice.model_dump(include={"answer_mode", "max_tokens"}, exclude_none=True)
    changes |= {"engine": "http", "url": choice.url, "server": None} if choice.url else {}
    for model in grid.models:
        if model.name == name:
            return model.with_(changes)
    first = grid.models[0]
    settings = first.model_dump(include={"answer_mode", "max_tokens"})
    return first.model_validate(settings | {"name": name, "engine": "embedded"} | changes)
