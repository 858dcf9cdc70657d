"""`lscg focus`'s filter, for tasks whose constraints are rules. It needs no training."""

from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace

from lscg.focus.rules.encoders import Ensemble
from lscg.focus.rules.index import RuleIndex

# As many as `lscg check --rules` asks about.
_KEPT = 5


def open_filter(constraints: Sequence[str]) -> SimpleNamespace:
    return SimpleNamespace(rank=partial(RuleIndex(constraints, Ensemble()).rank, kept=_KEPT))
