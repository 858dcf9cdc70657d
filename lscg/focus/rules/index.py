"""The filter for rules: dense and lexical retrieval together, and then reranking."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from lscg.errors import LscgError
from lscg.focus.protocol import Encoder, Ranking, Vectors
from lscg.focus.rules.adapter import Adapter, fit_adapter, shipped_adapter
from lscg.focus.rules.bm25 import Lexical
from lscg.focus.rules.encoders import PassageEncoder
from lscg.focus.rules.names import without_names
from lscg.focus.rules.passages import split
from lscg.focus.rules.rerank import Reranker
from lscg.words.normalise import words_of

# Chosen on the training halves of OR-ShARC's and Moral Stories' development sets.
_LEXICAL_WEIGHT = 0.09
_COVERAGE_WEIGHT = 0.5
_RERANKED = 30
# Within the reranker's 256 tokens. Texts are cut finer, since one sentence may break a rule.
_RULE_TOKENS = 250
_TEXT_TOKENS = 128
_TEXTS_PER_STEP = 128
_PASSAGES_PER_STEP = 128


class Matches(NamedTuple):
    """For one text and each passage of the pool, the best score and the text's part that has it."""

    parts: list[str]
    scores: Vectors
    best_part: NDArray[np.intp]


class RuleIndex:
    """A rule scores as its best passage does against the text's best passage."""

    def __init__(
        self,
        rules: Sequence[str],
        encoder: PassageEncoder,
        *,
        rule_encoder: Encoder | None = None,
        rerank: bool = True,
        adapter: Adapter | None = None,
    ) -> None:
        """`rule_encoder` stands in for `encoder` on the rules, so that a cache keeps no texts."""
        self._encoder = encoder
        self._rules = rules
        parts = [split(rule, lambda part: encoder.fits(part, _RULE_TOKENS)) for rule in rules]
        passages = [passage for own in parts for passage in own]
        self._starts = np.array([0, *accumulate(map(len, parts))])
        self._words = {word for passage in passages for word in words_of(passage)}
        self._lexical = Lexical(passages)
        self._reranker = Reranker(passages) if rerank else None
        self._frozen = (rule_encoder or encoder).encode(passages)
        self.use(adapter)

    def use_default(self) -> None:
        self.use(shipped_adapter(self._encoder))

    def use(self, adapter: Adapter | None) -> None:
        if adapter and adapter.encoder != self._encoder.name:
            raise LscgError(
                f"the checkpoint was trained on {adapter.encoder}, not on {self._encoder.name}"
            )
        self._adapter = adapter
        self._vectors = adapter.adapt(self._frozen) if adapter else self._frozen

    def scores(self, texts: Sequence[str]) -> Iterator[Vectors]:
        """For each text, a score for each rule."""
        everything = np.arange(len(self._rules))
        return (self._rule_scores(matches, everything) for matches in self._matches(texts))

    def rank(
        self, texts: Sequence[str], pools: Sequence[Sequence[str]], *, kept: int = 10
    ) -> list[Ranking]:
        """Rank parts of the indexed pool. A text that comes again is matched only once."""
        positions = {rule: position for position, rule in enumerate(self._rules)}
        distinct = list(dict.fromkeys(texts))
        matches = dict(zip(distinct, self._matches(distinct), strict=True))
        rankings = []
        for text, pool in zip(texts, pools, strict=True):
            scores = self._rule_scores(matches[text], np.array([positions[rule] for rule in pool]))
            rankings.append(Ranking.from_scores(pool, scores, kept=min(kept, len(pool))))
        return rankings

    def fit(self, texts: Sequence[str], binding: Sequence[Sequence[int]], *, seed: int) -> Adapter:
        """Train the adapter in use further, on texts and the positions of their rules.

        Each pair counts by its nearest passages.
        """
        parts = [self._parts(text) for text in texts]
        vectors = self._encoder.encode([part for own in parts for part in own])
        ends = list(accumulate(map(len, parts)))
        by_row: dict[int, list[int]] = {}
        for start, end, rules in zip([0, *ends], ends, binding, strict=False):
            for rule in rules:
                first, last = self._starts[rule : rule + 2]
                cosines = vectors[start:end] @ self._frozen[first:last].T
                part, passage = np.unravel_index(cosines.argmax(), cosines.shape)
                by_row.setdefault(start + int(part), []).append(int(first + passage))
        return fit_adapter(
            self._encoder.name,
            vectors[list(by_row)],
            self._frozen,
            list(by_row.values()),
            seed=seed,
            start=self._adapter,
        )

    def _parts(self, text: str) -> list[str]:
        parts = split(text, lambda part: self._encoder.fits(part, _TEXT_TOKENS)) or [""]
        # Both ways, since what looks like a name may be a brand or a place that matters.
        return list(dict.fromkeys(parts + [without_names(part, self._words) for part in parts]))

    def _matches(self, texts: Sequence[str]) -> Iterator[Matches]:
        for start in range(0, len(texts), _TEXTS_PER_STEP):
            parts = [self._parts(text) for text in texts[start : start + _TEXTS_PER_STEP]]
            vectors = self._encoder.encode([part for own in parts for part in own])
            vectors = self._adapter.adapt(vectors) if self._adapter else vectors
            ends = list(accumulate(map(len, parts)))
            yield from map(self._best_of, parts, np.split(vectors, ends[:-1]))

    def _best_of(self, parts: list[str], vectors: Vectors) -> Matches:
        best = np.full(len(self._vectors), -np.inf, dtype=np.float32)
        best_part = np.zeros(len(self._vectors), dtype=np.intp)
        for start in range(0, len(parts), _PASSAGES_PER_STEP):
            dense = _cosines(vectors[start : start + _PASSAGES_PER_STEP], self._vectors)
            for number, cosines in enumerate(dense, start):
                scores = cosines + _LEXICAL_WEIGHT * self._lexical.scores(parts[number])
                best_part[scores > best] = number
                np.maximum(best, scores, out=best)
        return Matches(parts, best, best_part)

    def _rule_scores(self, matches: Matches, rules: NDArray[np.intp]) -> Vectors:
        scores: Vectors = np.maximum.reduceat(matches.scores, self._starts[:-1])[rules]
        if self._reranker is None:
            return scores
        top = np.argsort(-scores, kind="stable")[:_RERANKED]
        passages = [
            int(first + matches.scores[first:last].argmax())
            for first, last in zip(
                self._starts[rules[top]], self._starts[rules[top] + 1], strict=True
            )
        ]
        parts = [matches.parts[matches.best_part[passage]] for passage in passages]
        coverage = self._reranker.coverage(parts, passages)
        # The rest get the least of these, so that they stay behind and in their order.
        bonus = np.full_like(scores, coverage.min())
        bonus[top] = coverage
        return scores + np.float32(_COVERAGE_WEIGHT) * bonus


def _cosines(texts: Vectors, passages: Vectors) -> Vectors:
    # In torch, since numpy's own threads would fight the encoder's for the cores.
    return (torch.from_numpy(texts) @ torch.from_numpy(passages).T).numpy()
