"""FoCusNet: Chain of Thought over the words that the trained filter keeps."""

from lscg.strategies import cot
from lscg.strategies._dialogue import Strategy

STRATEGY = Strategy(cot.converse, filter="focusnet")
