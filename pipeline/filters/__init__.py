"""Filters, found by name. Each is a module with a function `open_filter`."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

from lscg.focus.protocol import Filter
from pipeline import plugins

TRAINED_BY = {"rag": ["rag", "embed_words"], "focusnet": ["head", "embed_words"], "late": ["late"]}
"""The DVC stages that each needs."""


def open_filter(name: str, constraints: Sequence[str], own: Mapping[str, str]) -> Filter:
    """`constraints` holds every pool that it will rank, and `own` the researcher's files."""
    if name in own:
        opener = plugins.load(Path(own[name]), "open_filter")
    else:
        opener = import_module(f"{__name__}.{name}").open_filter
    opened: Filter = opener(constraints)
    return opened
