"""Steering strategies. Each module without an underscore is one, and defines `STRATEGY`."""

import importlib
import pkgutil

from lscg.strategies._dialogue import Case, Ending, Strategy, Transcript, asking, run_dialogues
from lscg.strategies._prompts import Prompts
from lscg.strategies._steering import AnswerMode, Steering

__all__ = [
    "AnswerMode",
    "Case",
    "Ending",
    "Prompts",
    "Steering",
    "Strategy",
    "Transcript",
    "asking",
    "load_strategy",
    "run_dialogues",
    "strategy_names",
]


def strategy_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]


def load_strategy(name: str) -> Strategy:
    strategy: Strategy = importlib.import_module(f"{__name__}.{name}").STRATEGY
    return strategy
