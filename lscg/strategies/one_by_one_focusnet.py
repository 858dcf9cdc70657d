"""A baseline: one question for each word that FoCusNet keeps."""

from lscg.strategies import one_by_one
from lscg.strategies._dialogue import Strategy

STRATEGY = Strategy(one_by_one.converse, filter="focusnet")
