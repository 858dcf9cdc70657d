"""Filters, found by name. Each is a module with a function `open_filter`."""

from collections.abc import Sequence
from importlib import import_module

from lscg.focus.protocol import Filter


def open_filter(name: str, constraints: Sequence[str]) -> Filter:
    """`constraints` holds every pool that it will be asked to rank."""
    found: Filter = import_module(f"{__name__}.{name}").open_filter(constraints)
    return found
