"""The report's charts, each as SVG text."""

from collections.abc import Collection

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from pipeline.report import paper
from pipeline.report.canvas import (
    accuracy_line,
    as_svg,
    canvas,
    chance_line,
    colour,
    is_built_in,
    shared_legend,
    size_axis,
)
from pipeline.report.results import Figures, answered, by_size, main_rate

_HEADLINE = {
    "late": "Late interaction, then the model",
    "one_by_one": "Late interaction, then one word at a time",
    "focusnet": "FoCusNet's shortlist in one prompt",
    "rag": "Retrieval's shortlist in one prompt",
    "simple": "The whole pool in one prompt",
}
# Each with the strategy whose colour it takes.
_UNDER_RULES = {
    "guarded": ("The shortlist, the judge and revisions", "one_by_one"),
    "shortlist": ("The shortlist in the prompt", "focusnet"),
    "whole_pool": ("The whole pool in the prompt", "simple"),
    "no_rules": ("No rule in the prompt", "oracle"),
}
_BIN_LABELS = {"zero": "0", "under_half": "< 0.5", "half": "0.5", "over_half": "> 0.5", "all": "1"}
_MARKERS = "osD^vPX*"


def headline(model: str, strategies: Figures, baselines: Figures, tasks: Figures) -> str:
    """A researcher's own filters and strategies each get a line, and their tasks a panel."""
    tasks = {name: models for name, models in tasks.items() if main_rate(models)}
    with canvas(1, rows=1 + len(tasks), width=9) as figure:
        axes = figure.axes[0]
        alone = {"marker": ".", "linestyle": ":"}
        label = "Late interaction alone, no model"
        sizes = accuracy_line(axes, baselines["late_alone"], color="black", label=label, **alone)
        for name, own in baselines.items():
            if name.endswith("_alone") and not is_built_in(name := name.removesuffix("_alone")):
                label = f"{name} alone, no model"
                sizes += accuracy_line(axes, own, color=colour(name), label=label, **alone)
        for name, label in (_HEADLINE | {n: n for n in strategies if not is_built_in(n)}).items():
            sizes += accuracy_line(axes, strategies.get(name, {}), color=colour(name), label=label)
        sizes += accuracy_line(
            axes,
            paper.WORD_CHECKER[paper.LARGEST_MODEL]["focusnet"],
            color="grey",
            linestyle="--",
            label="The paper's own best: FoCusNet and\na 70B model, on other pools",
        )
        size_axis(axes, sizes)
        axes.set(title=f"Word Checker with {model}", ylabel="Accuracy (chance is 0.5)")
        chance_line(axes)
        for panel, (name, models) in zip(figure.axes[1:], tasks.items(), strict=True):
            _own_task(panel, name, models, model if model in models else next(iter(models)))
        for panel in figure.axes:
            panel.legend(loc="center left", bbox_to_anchor=(1.01, 0.5))
        return as_svg(figure)


def _own_task(axes: Axes, task: str, models: Figures, model: str) -> None:
    rate, sizes = main_rate(models) or "", []
    for name, own in models[model].items():
        sizes += accuracy_line(axes, own, rate, color=colour(name), label=name)
    size_axis(axes, sizes, "Constraints")
    axes.set(title=f"{task} with {model}", ylabel=rate)


def beside_paper(model: str, strategies: Figures, shown: Collection[str]) -> str:
    """Accuracy against pool size: a panel for our model, and one for each of the paper's."""
    panels = {f"Ours: {model}": strategies}
    panels |= {f"The paper's: {name}": rows for name, rows in paper.WORD_CHECKER.items()}
    with canvas(len(panels)) as figure:
        for axes, (title, rows) in zip(figure.axes, panels.items(), strict=True):
            line = "-" if rows is strategies else "--"
            sizes = []
            for name in filter(rows.__contains__, shown):
                style = {"color": colour(name), "label": name, "linestyle": line}
                sizes += accuracy_line(axes, rows[name], **style)
            size_axis(axes, sizes)
            chance_line(axes)
            axes.set_title(title)
        figure.axes[0].set_ylabel("Accuracy")
        shared_legend(figure)
        return as_svg(figure)


def compliance(strategies: Figures) -> str:
    """The paper's Figure 1, measured."""
    with canvas(1, width=9) as figure:
        (axes,) = figure.axes
        sizes = []
        for name, (label, like) in _UNDER_RULES.items():
            style = {"color": colour(like), "label": label}
            sizes += accuracy_line(axes, strategies.get(name, {}), "compliant", **style)
        size_axis(axes, sizes, "Rules in the pool")
        axes.set(ylabel="Answers that keep every binding rule", ylim=(-0.02, 1.02))
        shared_legend(figure)
        return as_svg(figure)


def cost(model: str, strategies: Figures) -> str:
    """Accuracy against tokens: a colour for each strategy and a shape for each pool size."""
    points = [
        (name, size, cell["prompt_tokens"] + cell["completion_tokens"], cell["accuracy"])
        for name, sizes in strategies.items()
        for size, cell in answered(sizes)
    ]
    sizes = sorted({size for _, size, _, _ in points})
    markers = {size: _MARKERS[at % len(_MARKERS)] for at, size in enumerate(sizes)}
    with canvas(1, height=4.4) as figure:
        (axes,) = figure.axes
        for name, size, tokens, accuracy in points:
            axes.scatter(
                max(tokens, 1), accuracy, color=colour(name), marker=markers[size], alpha=0.8
            )
        for name in strategies:
            axes.plot([], [], color=colour(name), linewidth=5, label=name)
        for size, marker in markers.items():
            axes.scatter([], [], color="black", marker=marker, label=f"pool of {size:,}")
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_formatter(FuncFormatter(lambda tokens, _: f"{tokens:,g}"))
        axes.set(title=f"Ours: {model}", xlabel="Tokens per sentence", ylabel="Accuracy")
        chance_line(axes)
        shared_legend(figure)
        return as_svg(figure)


def parsing(title: str, sizes: Figures) -> str:
    panels = {
        "words_per_sentence": "A: forbidden words in the sentence",
        "precision_distribution": "B: parsing precision",
        "recall_distribution": "C: parsing recall",
    }
    width = 0.8 / len(sizes)
    with canvas(len(panels), height=3.1) as figure:
        for axes, (key, label) in zip(figure.axes, panels.items(), strict=True):
            bins = list(dict.fromkeys(name for cell in sizes.values() for name in cell[key]))
            for number, (size, cell) in enumerate(by_size(sizes)):
                shares = [cell[key].get(name, 0) for name in bins]
                left = np.arange(len(bins)) - 0.4 + number * width
                axes.bar(left, shares, width, align="edge", label=f"pool of {size:,}")
            axes.set_xticks(range(len(bins)), [_BIN_LABELS.get(name, name) for name in bins])
            axes.set(xlabel=label, ylim=(0, 1))
            axes.grid(axis="x", visible=False)
        figure.axes[0].set_ylabel("Share of invalid sentences")
        figure.suptitle(title, fontsize=10)
        shared_legend(figure)
        return as_svg(figure)
