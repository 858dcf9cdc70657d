"""Reranking by late interaction: how much of a rule is matched somewhere in the text."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lscg.focus.protocol import Vectors
from lscg.focus.rules.encoders import load_encoder

RERANKER = "sentence-transformers/all-MiniLM-L6-v2"

_REMEMBERED_PASSAGES = 5000
# A text touches only a small part of a long rule, so coverage counts less where rules are long.
_SHORT_RULE_WORDS = 10


class _Tokens(NamedTuple):
    vectors: Vectors
    weights: Vectors


class Reranker:
    """Encodes a passage of the pool when it first becomes a candidate."""

    def __init__(self, passages: Sequence[str]) -> None:
        self._model = load_encoder(RERANKER)
        self._passages = passages
        self._ids = self._model.tokenizer(
            list(passages), truncation=True, max_length=self._model.max_seq_length
        )["input_ids"]
        self._counts = Counter(token for ids in self._ids for token in set(ids))
        words = np.mean([len(passage.split()) for passage in passages])
        self._weight = min(1.0, _SHORT_RULE_WORDS / words)
        self._seen: dict[int, _Tokens] = {}

    def coverage(self, texts: Sequence[str], passages: Sequence[int]) -> Vectors:
        """For each text and passage, the mean of its tokens' best cosines, rare tokens first."""
        if len(self._seen) > _REMEMBERED_PASSAGES:
            self._seen = {}
        seen = self._seen
        new = sorted(set(passages) - seen.keys())
        distinct = list(dict.fromkeys(texts))
        encoded = self._encode(distinct + [self._passages[at] for at in new])
        tokens_of = dict(zip(distinct, encoded, strict=False))
        for at, vectors in zip(new, encoded[len(distinct) :], strict=True):
            # Plus one half, so that the only rule of a pool still has weight.
            counts = np.array([self._counts[token] for token in self._ids[at]]) + 0.5
            rarity = np.log((len(self._ids) + 1) / counts).astype(np.float32)
            seen[at] = _Tokens(vectors, rarity / rarity.sum())
        best = [
            (seen[at].vectors @ tokens_of[text].T).max(axis=1) @ seen[at].weights
            for text, at in zip(texts, passages, strict=True)
        ]
        return np.array(best, dtype=np.float32) * np.float32(self._weight)

    def _encode(self, texts: list[str]) -> list[Vectors]:
        encoded = self._model.encode(
            texts, output_value="token_embeddings", show_progress_bar=False
        )
        return [(own / own.norm(dim=1, keepdim=True)).float().cpu().numpy() for own in encoded]
