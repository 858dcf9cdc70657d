"""RAG: Chain of Thought over the words that retrieval finds nearest to the sentence."""

from lscg.strategies import cot
from lscg.strategies._dialogue import Strategy

STRATEGY = Strategy(cot.converse, filter="rag")
