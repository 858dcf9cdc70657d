"""A baseline: one question for each word that is present, so every error is the model's."""

from lscg.strategies import one_by_one
from lscg.strategies._dialogue import Strategy

STRATEGY = Strategy(one_by_one.converse, filter="oracle")
