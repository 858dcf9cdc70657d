"""Tasks, found by name. Each is a module with a function `grid`."""

from importlib import import_module

from pipeline.params import Params
from pipeline.tasks.grid import Grid

BUILT_IN = ("word-checker", "language-moderator", "word-extraction", "rule-violations")


def grid_of(name: str, params: Params) -> Grid:
    grid: Grid = import_module(f"{__name__}.{name.replace('-', '_')}").grid(params)
    return grid
