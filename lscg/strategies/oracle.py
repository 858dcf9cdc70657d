"""A baseline: Chain of Thought over exactly the words that are present."""

from lscg.strategies import cot
from lscg.strategies._dialogue import Strategy

STRATEGY = Strategy(cot.converse, filter="oracle")
