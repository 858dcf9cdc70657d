"""A pool of rules, indexed once and asked often."""

import gc
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from lscg.errors import LscgError
from lscg.rules.rule import Rule, ScoredRule
from lscg.rules.wording import copy_key, encodable, stated

if TYPE_CHECKING:
    from lscg.focus.protocol import Vectors
    from lscg.focus.rules.index import RuleIndex
    from lscg.rules.judge.head import Head
    from lscg.rules.training import Training

FilePath = str | os.PathLike[str]
Rules = dict[Rule, str]
"""Each with its wording for a model."""

# How much what a turn answers counts for its shortlist, beside the turn itself.
_CONTEXT_WEIGHT = 0.5
_LOCAL_PACKAGES = ("torch", "sentence_transformers", "bm25s", "platformdirs")


class RulePool:
    """Shortlists the rules that bind a text, with no language model. Models load on first use.

    `checkpoint` is a file from `train`. `encoders` replaces the default sentence-transformers
    models, by name or folder. `rerank=False` is faster, and a little worse on short rules.
    """

    def __init__(
        self,
        rules: Iterable[str | Rule],
        *,
        checkpoint: FilePath | None = None,
        encoders: Iterable[str] | None = None,
        rerank: bool = True,
    ) -> None:
        if isinstance(rules, str | bytes | os.PathLike):
            raise TypeError("rules takes a list of rules; RulePool.from_file reads a file")
        self._rules = _identified(rules)
        self._stated = dict(zip(self._rules, stated(self._rules), strict=True))
        self._copy_keys = list(map(copy_key, self._rules))
        self._always = [at for at, rule in enumerate(self._rules) if rule.always]
        self._checkpoint = None if checkpoint is None else Path(checkpoint)
        if self._checkpoint and not self._checkpoint.is_file():
            raise LscgError(f"there is no checkpoint {self._checkpoint}")
        self._encoders = [encoders] if isinstance(encoders, str) else list(encoders or ())
        self._rerank = rerank

    @classmethod
    def from_file(
        cls,
        path: FilePath | Iterable[FilePath],
        *,
        column: str | None = None,
        checkpoint: FilePath | None = None,
        encoders: Iterable[str] | None = None,
        rerank: bool = True,
    ) -> Self:
        """Read a file of rules, or several, in any format of docs/rules.md."""
        from lscg.rules.files import read_all_rules

        paths = [path] if isinstance(path, str | os.PathLike) else path
        rules = read_all_rules(list(map(Path, paths)), column=column)
        return cls(rules, checkpoint=checkpoint, encoders=encoders, rerank=rerank)

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self._rules

    def __len__(self) -> int:
        return len(self._rules)

    def __repr__(self) -> str:
        return f"<RulePool of {len(self):,} rules>"

    def focus(self, text: str, *, k: int = 10) -> list[ScoredRule]:
        """The `k` rules most likely to bind the text and those that are always on, best first.

        Of a rule's copies, only the best is given. A blank text has no rules.
        """
        return self.focus_many([text], k=k)[0]

    def focus_many(self, texts: Iterable[str], *, k: int = 10) -> list[list[ScoredRule]]:
        """The same as `focus` on each, but faster."""
        if isinstance(texts, str):
            raise TypeError("focus_many takes a list of texts; focus takes one")
        texts = list(texts)
        return self._focus(texts, [""] * len(texts), k)

    def train(
        self,
        pairs: Iterable[tuple[str, str]],
        checkpoint: FilePath,
        *,
        seed: int = 0,
        verdicts: Iterable[tuple[str, str, str]] = (),
    ) -> "Training":
        """Learn from texts, each with the id or the text of a rule that binds it.

        `verdicts` fit the judge too: each is a text, a rule, and "violated", "satisfied" or
        "unrelated". Writes `checkpoint`, uses it from now on, and returns how held-out texts fare.
        """
        from lscg.rules.training import train

        training = train(lambda: self._index, self._stated, pairs, verdicts, Path(checkpoint), seed)
        self._checkpoint = Path(checkpoint)
        vars(self).pop("_head", None)
        return training

    def _focus(self, texts: list[str], contexts: list[str], k: int) -> list[list[ScoredRule]]:
        if k < 1:
            raise LscgError(f"k must be at least 1, not {k}")
        pairs = [
            (encodable(text).strip(), encodable(context).strip())
            for text, context in zip(texts, contexts, strict=True)
        ]
        asked = [pair for pair in dict.fromkeys(pairs) if pair[0]]
        queries = [query for pair in asked for query in pair if query]
        scores = self._index.scores(queries) if queries else iter(())
        found = {
            pair: self._best(next(scores) + (_CONTEXT_WEIGHT * next(scores) if pair[1] else 0), k)
            for pair in asked
        }
        return [list(found.get(pair, ())) for pair in pairs]

    def _best(self, scores: "Vectors", k: int) -> list[ScoredRule]:
        chosen = {self._copy_keys[at]: at for at in reversed(self._always)}
        wanted = len(chosen) + k
        for at in np.argsort(-scores, kind="stable").tolist():
            chosen.setdefault(self._copy_keys[at], at)
            if len(chosen) == wanted:
                break
        best_first = sorted(chosen.values(), key=lambda at: (-scores[at], at))
        return [ScoredRule(self._rules[at], float(scores[at])) for at in best_first]

    @cached_property
    def _head(self) -> "Head":
        from lscg.rules.judge.head import head_in

        return head_in(self._checkpoint)

    @cached_property
    def _index(self) -> "RuleIndex":
        if not all(map(find_spec, _LOCAL_PACKAGES)):
            raise LscgError("rules need torch: in lscg's folder, run `pip install '.[local]'`")
        _import_the_filter()
        from lscg.focus.rules.adapter import load_adapter, shipped_adapter
        from lscg.focus.rules.encoders import DEFAULT_ENCODERS, Ensemble
        from lscg.focus.rules.index import RuleIndex
        from lscg.focus.rules.vector_cache import DiskCache, default_folder

        own = load_adapter(self._checkpoint) if self._checkpoint else None
        encoder = Ensemble(self._encoders or DEFAULT_ENCODERS)
        return RuleIndex(
            list(self._stated.values()),
            encoder,
            rule_encoder=DiskCache(encoder, default_folder()),
            rerank=self._rerank,
            adapter=own or shipped_adapter(encoder),
        )


def shortlists(
    pool: RulePool, texts: Sequence[str], k: int, contexts: Sequence[str] | None = None
) -> list[Rules]:
    """Each text's rules. Its context is what it answers, and counts for less."""
    found = pool._focus(list(texts), list(contexts or [""] * len(texts)), k)
    return [{scored.rule: pool._stated[scored.rule] for scored in own} for own in found]


def head_of(pool: RulePool) -> "Head":
    return pool._head


@cache
def _import_the_filter() -> None:
    """Its libraries' objects live for good. Collections that walk them add half to a start."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        import_module("lscg.focus.rules.index")
        gc.freeze()
    finally:
        if was_collecting:
            gc.enable()


def _identified(items: Iterable[str | Rule]) -> tuple[Rule, ...]:
    rules = []
    for position, item in enumerate(items, start=1):
        rule = item if isinstance(item, Rule) else Rule(item)
        if not isinstance(rule.text, str):
            raise TypeError(f"rule {position} is {rule.text!r}, not text")
        if not rule.text.strip():
            raise LscgError(f"rule {position} is blank")
        rules.append(replace(rule, id=str(position if rule.id in ("", None) else rule.id)))
    if not rules:
        raise LscgError("the pool has no rules")
    [(commonest, count)] = Counter(rule.id for rule in rules).most_common(1)
    if count > 1:
        raise LscgError(f"{count} rules have the id {commonest!r}")
    return tuple(rules)
