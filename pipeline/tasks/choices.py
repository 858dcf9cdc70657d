"""A part of a grid, as chosen in the UI's form."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import ValidationError

from lscg.errors import LscgError
from pipeline.params.reading import described
from pipeline.tasks.grid import Grid


def chosen(
    grid: Grid,
    models: Sequence[str] | None,
    strategies: Sequence[str] | None,
    sizes: Sequence[int] | None,
    sentences: int | None,
    url: str | None,
) -> Grid:
    """What is not given stays as params.yaml has it."""
    by_name = {model.name: model for model in grid.models}
    attached = {"engine": "http", "url": url, "server": None} if url else {}
    given = {"sizes": sorted(set(sizes or ())) or None, "sentences": sentences}
    changes = {key: value for key, value in given.items() if value is not None}
    try:
        return replace(
            grid,
            models=[by_name[name].with_(attached) for name in _among(by_name, models, "model")],
            strategies={
                name: grid.strategies[name].with_(changes)
                for name in _among(grid.strategies, strategies, "strategy")
            },
        )
    except ValidationError as error:
        raise LscgError(f"in the form:{described(error)}") from None


def _among(known: Mapping[str, object], names: Sequence[str] | None, what: str) -> list[str]:
    if unknown := [name for name in names or () if name not in known]:
        raise LscgError(f"params.yaml has no {what} {unknown[0]!r}; it has {', '.join(known)}")
    return [name for name in known if not names or name in names]
