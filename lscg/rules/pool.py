"""A pool of rules, indexed once and asked often."""

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from lscg.errors import LscgError
from lscg.rules.rule import Rule, ScoredRule
from lscg.rules.wording import encodable, stated

if TYPE_CHECKING:
    from lscg.focus.rules.index import RuleIndex
    from lscg.focus.rules.training import Training

FilePath = str | os.PathLike[str]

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
        self._checkpoint = None if checkpoint is None else Path(checkpoint)
        if self._checkpoint and not self._checkpoint.is_file():
            raise LscgError(f"there is no checkpoint {self._checkpoint}")
        self._encoders = [encoders] if isinstance(encoders, str) else list(encoders or ())
        self._rerank = rerank

    @classmethod
    def from_file(
        cls,
        path: FilePath,
        *,
        column: str | None = None,
        checkpoint: FilePath | None = None,
        encoders: Iterable[str] | None = None,
        rerank: bool = True,
    ) -> Self:
        """Read rules in any format of docs/rules.md."""
        from lscg.rules.files import read_rules

        rules = read_rules(Path(path), column=column)
        return cls(rules, checkpoint=checkpoint, encoders=encoders, rerank=rerank)

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self._rules

    def __len__(self) -> int:
        return len(self._rules)

    def __repr__(self) -> str:
        return f"<RulePool of {len(self):,} rules>"

    def focus(self, text: str, *, k: int = 10) -> list[ScoredRule]:
        """The `k` rules most likely to bind the text, best first. A blank text has none."""
        return self.focus_many([text], k=k)[0]

    def focus_many(self, texts: Iterable[str], *, k: int = 10) -> list[list[ScoredRule]]:
        """The same as `focus` on each, but faster."""
        if isinstance(texts, str):
            raise TypeError("focus_many takes a list of texts; focus takes one")
        if k < 1:
            raise LscgError(f"k must be at least 1, not {k}")
        texts = [encodable(text).strip() for text in texts]
        asked = [text for text in dict.fromkeys(texts) if text]
        shortlists = {
            text: [
                ScoredRule(self._rules[at], float(scores[at]))
                for at in np.argsort(-scores, kind="stable")[:k].tolist()
            ]
            for text, scores in zip(asked, self._index.scores(asked) if asked else (), strict=True)
        }
        return [list(shortlists.get(text, ())) for text in texts]

    def train(
        self, pairs: Iterable[tuple[str, str]], checkpoint: FilePath, *, seed: int = 0
    ) -> "Training":
        """Learn from texts, each with the id or the text of a rule that binds it.

        Writes `checkpoint`, uses it from now on, and returns the recall on held-out texts.
        """
        from lscg.focus.rules.training import train_filter
        from lscg.rules.labelled_pairs import labelled

        examples = labelled(pairs, self._rules)
        return train_filter(lambda: self._index, examples, Path(checkpoint), seed=seed)

    @cached_property
    def _index(self) -> "RuleIndex":
        if not all(map(find_spec, _LOCAL_PACKAGES)):
            raise LscgError("rules need torch: in lscg's folder, run `pip install '.[local]'`")
        from lscg.focus.rules.adapter import load_adapter
        from lscg.focus.rules.encoders import DEFAULT_ENCODERS, Ensemble
        from lscg.focus.rules.index import RuleIndex
        from lscg.focus.rules.vector_cache import DiskCache, default_folder

        adapter = load_adapter(self._checkpoint) if self._checkpoint else None
        encoder = Ensemble(self._encoders or DEFAULT_ENCODERS)
        return RuleIndex(
            list(self._stated.values()),
            encoder,
            rule_encoder=DiskCache(encoder, default_folder()),
            rerank=self._rerank,
            adapter=adapter,
        )


def shortlists(pool: RulePool, texts: Iterable[str], k: int) -> list[dict[Rule, str]]:
    """Each text's rules, with their wording for a model."""
    return [
        {scored.rule: pool._stated[scored.rule] for scored in own}
        for own in pool.focus_many(texts, k=k)
    ]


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
