"""A part of params.yaml's grid, as chosen in the UI's form."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from pydantic import ValidationError

from lscg.errors import LscgError
from pipeline.config import described
from pipeline.grid import AnyModel
from pipeline.params import Params, StrategyGrid

Name = TypeVar("Name", bound=str)


def chosen_models(
    known: Sequence[AnyModel], names: Sequence[str] | None, url: str | None
) -> list[AnyModel]:
    by_name = {model.name: model for model in known}
    models = [by_name[name] for name in _among(by_name, names, "model")]
    if not url:
        return models
    attached = {"engine": "http", "url": url, "server": None}
    try:
        return [type(model).model_validate(model.model_dump() | attached) for model in models]
    except ValidationError as error:
        raise LscgError(f"in the form:{described(error)}") from None


def chosen_strategies(
    known: Mapping[Name, StrategyGrid],
    names: Sequence[str] | None,
    sizes: Sequence[int] | None,
    sentences: int | None,
    params: Params,
) -> dict[Name, StrategyGrid]:
    if missing := sorted(set(sizes or ()) - set(params.pools.sizes)):
        raise LscgError(f"sizes: {missing} not in pools.sizes, which has {params.pools.sizes}")
    if sentences is not None and not 0 < sentences <= params.holdout.sentences:
        raise LscgError(f"sentences: {sentences} is not from 1 to {params.holdout.sentences}")
    given = {"sizes": sorted(set(sizes or ())), "sentences": sentences}
    changes = {key: value for key, value in given.items() if value}
    chosen = _among(known, names, "strategy")
    return {name: known[name].model_copy(update=changes) for name in chosen}


def _among(known: Mapping[Name, object], names: Sequence[str] | None, what: str) -> list[Name]:
    if unknown := [name for name in names or () if name not in known]:
        raise LscgError(f"params.yaml has no {what} {unknown[0]!r}; it has {', '.join(known)}")
    return [name for name in known if not names or name in names]
