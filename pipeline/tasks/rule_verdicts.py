"""Tasks whose constraints are rules in prose, put to the model as `lscg check --rules` does."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from lscg.rules.steering import is_violation, rule_steering
from lscg.strategies import Transcript, load_strategy
from pipeline.tasks.task import Cell, Task
from pipeline.tasks.verdicts import read_trial


def rule_task(cases: Callable[[Cell], pd.DataFrame]) -> Task:
    strategies = {
        "simple": load_strategy("simple"),
        "one_by_one": replace(load_strategy("one_by_one"), filter="focus"),
    }
    steering = rule_steering("constrained", 0, 1)
    return Task(cases, strategies, _read, steering=steering, on_shortlist="one_by_one")


def _read(case: Any, transcript: Transcript) -> dict[str, object]:
    """In Word Checker's words, so that one scorer reads both. The store keeps the model's own."""
    words = {True: "True", False: "False", None: ""}
    exchanges = [
        (request, replace(reply, text=words[is_violation(reply)]))
        for request, reply in transcript.exchanges
    ]
    return read_trial(case, replace(transcript, exchanges=exchanges))
