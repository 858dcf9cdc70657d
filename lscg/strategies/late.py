"""Chain of Thought over the words that the late-interaction filter keeps."""

from lscg.strategies import cot
from lscg.strategies._dialogue import Strategy

STRATEGY = Strategy(cot.converse, filter="late")
