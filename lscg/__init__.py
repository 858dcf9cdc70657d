"""Large-Scale Constraint Generation.

Only the names in `__all__` are public. Every submodule is internal and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lscg.errors import LscgError
    from lscg.focus.word_filter import WordFilter
    from lscg.guard.guard import Guard
    from lscg.guard.wire import GuardError
    from lscg.rewrite.rewriter import Rewrite, Rewriter
    from lscg.rules.checker import RuleChecker
    from lscg.rules.generation import Answer
    from lscg.rules.pool import RulePool
    from lscg.rules.rule import Rule, ScoredRule
    from lscg.rules.training import Training
    from lscg.rules.verdicts import Verdict
    from lscg.words.entry import Entry, Match
    from lscg.words.lists import ListWarning
    from lscg.words.streaming import StreamFilter
    from lscg.words.wordlist import WordList

__all__ = [
    "Answer",
    "Entry",
    "Guard",
    "GuardError",
    "ListWarning",
    "LscgError",
    "Match",
    "Rewrite",
    "Rewriter",
    "Rule",
    "RuleChecker",
    "RulePool",
    "ScoredRule",
    "StreamFilter",
    "Training",
    "Verdict",
    "WordFilter",
    "WordList",
]

# Each name loads on first use, so that a quick check pays for nothing else.
_MODULES = {
    "Answer": "rules.generation",
    "Entry": "words.entry",
    "Guard": "guard.guard",
    "GuardError": "guard.wire",
    "ListWarning": "words.lists",
    "LscgError": "errors",
    "Match": "words.entry",
    "Rewrite": "rewrite.rewriter",
    "Rewriter": "rewrite.rewriter",
    "Rule": "rules.rule",
    "RuleChecker": "rules.checker",
    "RulePool": "rules.pool",
    "ScoredRule": "rules.rule",
    "StreamFilter": "words.streaming",
    "Training": "rules.training",
    "Verdict": "rules.verdicts",
    "WordFilter": "focus.word_filter",
    "WordList": "words.wordlist",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
