"""What a filter, strategy, engine or task of your own imports. docs/extending.md has examples."""

from lscg.focus.protocol import Ranking
from lscg.llm.protocol import Reply, Request
from lscg.strategies import Strategy, asking, load_strategy
from pipeline.rates import rate_figures
from pipeline.tasks.task import Task
from pipeline.tasks.word_pools import cases as word_pools

__all__ = [
    "Ranking",
    "Reply",
    "Request",
    "Strategy",
    "Task",
    "asking",
    "load_strategy",
    "rate_figures",
    "word_pools",
]
