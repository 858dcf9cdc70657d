"""A grid as chosen in the UI's form or with `lscg run`, from the settings of params.yaml."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, ValidationError

from lscg.errors import LscgError
from lscg.llm.address import API_KEY_VARIABLE, Address, api_key_for
from lscg.llm.http import HttpEngine
from pipeline.params import Cells, Model, Params
from pipeline.params.reading import described
from pipeline.tasks.grid import Grid

logger = logging.getLogger(__name__)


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
    request: dict[str, Any] | None = None
    timeout: float | None = None


def chosen(grid: Grid, choice: Choice) -> Grid:
    """A model or a strategy that params.yaml lacks takes its settings from the first one there."""
    names = dict.fromkeys(choice.models or [model.title for model in grid.models])
    with _explained():
        models = [_model(grid, name, choice) for name in names]
    return replace(grid, models=models, strategies=_strategies(grid.strategies, choice))


def on_pools(params: Params, pools: str | None, choice: Choice) -> Params:
    """Word Checker with only the chosen cells, since those pools may lack the others' sizes.

    With no `pools` named, cells that the shared pools lack get the ordinary ones.
    """
    strategies = _strategies(params.word_checker.strategies, choice)
    if not pools:
        if params.word_checker.pools == "own" or _fit_shared_pools(strategies, params):
            return params
        logger.warning("pools.shared lacks these cells, so each sentence gets a pool of its own")
        pools = "own"
    section = params.word_checker.model_copy(update={"pools": pools, "strategies": strategies})
    return params.model_copy(update={"word_checker": section})


def _fit_shared_pools(strategies: Mapping[str, Cells], params: Params) -> bool:
    shared = params.pools.shared
    return shared is not None and all(
        set(own.sizes or ()) <= set(shared.sizes) and (own.sentences or 0) <= shared.sentences
        for own in strategies.values()
    )


def only_model_at(url: str, entries: Sequence[Model], timeout_s: float | None) -> str:
    with _explained():
        asked = Model(name="any", engine="http", url=url, max_tokens=1)
    key = api_key_for(url, _key_variable(asked, entries))
    return HttpEngine(url, None, api_key=key, longest_wait_s=timeout_s).model


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise LscgError(f"in what was chosen:{described(error)}") from None


def _strategies(listed: Mapping[str, Cells], choice: Choice) -> dict[str, Cells]:
    changes = choice.model_dump(include={"sentences", "temperature", "seeds"}, exclude_none=True)
    changes |= {"sizes": sorted(set(choice.sizes))} if choice.sizes else {}
    first = next(iter(listed.values()))
    with _explained():
        return {
            name: listed.get(name, first).with_(changes) for name in choice.strategies or listed
        }


def _model(grid: Grid, name: str, choice: Choice) -> Model:
    changes = choice.model_dump(include={"answer_mode", "max_tokens"}, exclude_none=True)
    changes |= {"engine": "http", "url": choice.url, "server": None} if choice.url else {}
    if choice.timeout:
        changes |= {"timeout_s": choice.timeout, "longest_wait_s": choice.timeout}
    entries = [model for model in grid.models if model.title == name]
    entries = entries or [model for model in grid.models if model.name == name]
    if len(entries) > 1:
        raise LscgError(f"{name} has several entries: {', '.join(own.title for own in entries)}")
    if entries:
        [model] = entries
        moved = model.with_(changes | {"request": model.request | (choice.request or {})})
        # An entry's own key is for its own server.
        keeps_key = model.api_key_variable == API_KEY_VARIABLE or _host(moved) == _host(model)
        return moved if keeps_key else moved.with_({"api_key_variable": None})
    changes |= {"request": choice.request or {}}
    first = grid.models[0]
    settings = first.model_dump(include={"answer_mode", "max_tokens"})
    new = first.model_validate(settings | {"name": name, "engine": "embedded"} | changes)
    return new.with_({"api_key_variable": _key_variable(new, grid.models)})


def _key_variable(model: Model, entries: Sequence[Model]) -> str | None:
    """That of an entry on the same server, or else the default."""
    beside = (own for own in entries if own.url and _host(own) == _host(model))
    return next(beside, model).api_key_variable


def _host(model: Model) -> str | None:
    return model.url and str(Address(model.url).url.origin())
