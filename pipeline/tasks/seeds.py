"""One cell's figures from those of its seeds."""

from collections.abc import Mapping, Sequence
from numbers import Real
from statistics import fmean, stdev
from typing import Any

import numpy as np


def over_seeds(scores: Sequence[Mapping[str, Any]], rates: Sequence[str]) -> dict[str, Any]:
    """The bounds of an interval are means too: more seeds are not more sentences."""
    figures = _mean(scores)
    if len(scores) > 1:
        figures["seeds"] = len(scores)
        for rate in filter(figures.__contains__, rates):
            values = [float(own[rate]) for own in scores]
            spread = {"std": stdev(values), "min": min(values), "max": max(values)}
            figures |= {f"{rate}_{name}": value for name, value in spread.items()}
    return dict(figures)


def _mean(values: Sequence[Any]) -> Any:
    first = values[0]
    if isinstance(first, Mapping):
        return {key: _mean([own[key] for own in values if key in own]) for key in first}
    if isinstance(first, Real) and any(value != first for value in values):
        return fmean(values)
    # JSON has no place for numpy's numbers.
    return first.item() if isinstance(first, np.generic) else first
