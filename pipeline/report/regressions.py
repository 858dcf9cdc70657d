"""What a run did to the metrics, and which rates dropped by too much."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from lscg.errors import LscgError
from pipeline.dvc_tool import ask_dvc

# Rates of which more is better. Counts, costs, thresholds and intervals' bounds are only shown.
_RATE = re.compile(
    r"(\w+_)?(accuracy|precision|recall|f1)|recall_at_\d+|\w+_mri_\d+|auc|agreement"
    r"|detected|infraction_free|semantically_valid|true_negative"
)
_DECIMALS = 6

Metrics = dict[tuple[str, str], object]
"""By file and dotted key."""


class Change(NamedTuple):
    file: str
    metric: str
    old: object
    new: object
    change: float | None
    dropped: bool


def current_metrics() -> Metrics:
    files = ask_dvc("metrics", "show").get("", {}).get("data", {})
    return {
        (file, key): value
        for file, content in files.items()
        for key, value in _leaves(content.get("data", {}))
    }


def baseline_metrics() -> Metrics:
    """As committed, so that a drop fails every run until it is accepted; or else as they are."""
    metrics = current_metrics()
    # DVC refuses in a workspace without git.
    with suppress(LscgError):
        for file, keys in ask_dvc("metrics", "diff", "--all").items():
            metrics |= {(file, key): v["old"] for key, v in keys.items() if v["old"] is not None}
    return metrics


def changes(before: Metrics, after: Metrics, margin: float) -> list[Change]:
    """Drops first, then the largest changes."""
    found = []
    for file, metric in sorted(before.keys() | after.keys()):
        old, new = before.get((file, metric)), after.get((file, metric))
        if old == new:
            continue
        change, dropped = None, False
        if isinstance(old, int | float) and isinstance(new, int | float):
            change = round(new - old, _DECIMALS)
            dropped = change < -margin and bool(_RATE.fullmatch(metric.rpartition(".")[2]))
        found.append(Change(file, metric, old, new, change, dropped))
    return sorted(found, key=lambda row: (not row.dropped, -abs(row.change or 0)))


def _leaves(content: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in content.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
