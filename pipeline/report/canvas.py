"""What the report's charts share: their look, and SVG that is the same in every run."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from pipeline.report.results import Figures, answered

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


def colour(strategy: str) -> str:
    return _COLOURS.get(strategy, "black")


@contextmanager
def canvas(columns: int, *, width: float = 10.5, height: float = 3.6) -> Iterator[Figure]:
    with matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(width, height), layout="constrained")
        figure.subplots(1, columns, sharey=True)
        yield figure


def as_svg(figure: Figure) -> str:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()


def accuracy_line(axes: Axes, sizes: Figures, **style: Any) -> list[int]:
    """Accuracy against pool size, with any intervals. Returns the sizes drawn."""
    points = answered(sizes)
    drawn, accuracy = [size for size, _ in points], [cell["accuracy"] for _, cell in points]
    if points:
        axes.plot(drawn, accuracy, marker=style.pop("marker", "o"), markersize=4, **style)
    for size, cell in points:
        if "ci_low" in cell:
            axes.vlines(size, cell["ci_low"], cell["ci_high"], color=style["color"], alpha=0.4)
    return drawn


def size_axis(axes: Axes, sizes: Iterable[int]) -> None:
    ticks = sorted(set(sizes))
    axes.set_xscale("log")
    axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel("Forbidden words")
    chance_line(axes)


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
