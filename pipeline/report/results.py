"""The metrics files, as the report reads them."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from lscg.errors import LscgError

Figures = Mapping[str, Any]


def read_metrics(path: Path, *, optional: bool = False) -> Figures:
    """A study that was never run has no file, and reads as empty."""
    if not path.exists():
        if optional:
            return {}
        raise LscgError(f"{path} is missing: `dvc repro` makes it")
    try:
        return dict(json.loads(path.read_bytes()))
    except (TypeError, ValueError) as error:
        raise LscgError(f"{path} is not a metrics file: {error}") from None


def by_size(sizes: Figures) -> list[tuple[int, Figures]]:
    return sorted(((int(key[1:]), figures) for key, figures in sizes.items()), key=lambda p: p[0])


def cells(rows: Figures) -> Iterator[tuple[str, int, Figures]]:
    """Each strategy or filter at each of its sizes."""
    for name, sizes in rows.items():
        for size, figures in by_size(sizes):
            yield name, size, figures


def answered(sizes: Figures) -> list[tuple[int, Figures]]:
    """The sizes at which the model could read any prompt. At the others it has no accuracy."""
    return [(size, figures) for size, figures in by_size(sizes) if figures.get("too_long") != 1]


def interval_of(figures: Figures, rate: str) -> tuple[float, float] | None:
    prefix = "" if rate in ("accuracy", "compliant") and "ci_low" in figures else f"{rate}_"
    low, high = figures.get(f"{prefix}ci_low"), figures.get(f"{prefix}ci_high")
    return None if low is None or high is None else (low, high)


def main_rate(models: Figures) -> str | None:
    """The figure to draw for a researcher's task: the first with an interval, or else the first."""
    figures = next(cell for strategies in models.values() for _, _, cell in cells(strategies))
    rates = [key for key, value in figures.items() if isinstance(value, float)]
    return min(rates, key=lambda rate: not interval_of(figures, rate), default=None)
