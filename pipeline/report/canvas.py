"""What the report's charts share: their look, and SVG that is the same in every run."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from pipeline.report.results import Figures, answered, interval_of

_STYLE: Any = {
    "svg.hashsalt": "lscg",
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}
_POINTS: dict[str, Any] = {"marker": "o", "markersize": 4}
# Larger and hollow, since it has no line to show it where another strategy has the same figure.
_LONE_POINT: dict[str, Any] = {"marker": "D", "markersize": 7, "fillstyle": "none"}
# A strategy has one colour in every chart.
_COLOURS = {
    "simple": "#d62728",
    "cot": "#ff7f0e",
    "best_of_n": "#bcbd22",
    "explicit": "#8c564b",
    "rag": "#9467bd",
    "focusnet": "#1f77b4",
    "one_by_one": "#2ca02c",
    "one_by_one_focusnet": "#17becf",
    "one_by_one_oracle": "#004d40",
    "late": "#e377c2",
    "oracle": "#7f7f7f",
}
_OTHER_COLOURS = cycle(
    ["#e6a000", "#7b1fa2", "#00838f", "#c2185b", "#5d4037", "#283593", "#827717"]
)


def is_built_in(strategy: str) -> bool:
    return strategy in _COLOURS


@cache
def colour(strategy: str) -> str:
    return _COLOURS.get(strategy) or next(_OTHER_COLOURS)


@contextmanager
def canvas(
    columns: int, *, rows: int = 1, width: float = 10.5, height: float = 3.6
) -> Iterator[Figure]:
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(width, rows * height), layout="constrained")
        figure.subplots(rows, columns, sharey="row")
        yield figure


def as_svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def accuracy_line(axes: Axes, sizes: Figures, rate: str = "accuracy", **style: Any) -> list[int]:
    """A rate against pool size, with any intervals. Returns the sizes drawn."""
    points = answered(sizes)
    drawn, rates = [size for size, _ in points], [cell[rate] for _, cell in points]
    if points:
        axes.plot(drawn, rates, **(_LONE_POINT if len(points) == 1 else _POINTS) | style)
    for size, cell in points:
        if bounds := interval_of(cell, rate):
            axes.vlines(size, *bounds, color=style["color"], alpha=0.4)
    return drawn


def size_axis(axes: Axes, sizes: Iterable[int], label: str = "Forbidden words") -> None:
    ticks = sorted(set(sizes))
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel(label)


def chance_line(axes: Axes) -> None:
    axes.axhline(0.5, color="grey", linewidth=0.8, linestyle=":")


def shared_legend(figure: Figure) -> None:
    entries = {
        label: handle
        # The first panel's style stands for a label that several have.
        for axes in reversed(figure.axes)
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries:
        figure.legend(entries.values(), entries, loc="outside right center")
