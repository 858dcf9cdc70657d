"""FoCusNet at inference: a relevance mask over a pool, each word scored alone (section 3.3)."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from lscg.errors import LscgError
from lscg.focus.head import Head
from lscg.focus.network import Network
from lscg.focus.protocol import Encoder, Ranking, Vectors


class FoCusNet:
    def __init__(self, encoder: Encoder, network: Network, head: Head) -> None:
        self._encoder = encoder
        self._network = network
        self._head = head

    def rank(self, texts: Sequence[str], pools: Sequence[Sequence[str]]) -> list[Ranking]:
        scores = self._head.scores(*embed_pairs(self._encoder, self._network, texts, pools))
        by_pool = np.split(scores, np.cumsum([len(pool) for pool in pools])[:-1])
        return [self._ranking(pool, own) for pool, own in zip(pools, by_pool, strict=True)]

    def _ranking(self, pool: Sequence[str], scores: NDArray[np.float64]) -> Ranking:
        return Ranking.from_scores(pool, scores, kept=int((scores >= self._head.threshold).sum()))


def embed_pairs(
    encoder: Encoder, network: Network, texts: Sequence[str], pools: Sequence[Sequence[str]]
) -> tuple[Vectors, Vectors]:
    """Refined embeddings of the text and of the word, one row for each word of each pool."""
    if encoder.name != network.encoder:
        raise LscgError(f"this FoCusNet was trained on {network.encoder}, not on {encoder.name}")
    pooled = list(chain.from_iterable(pools))
    distinct = {word: row for row, word in enumerate(sorted(set(pooled)))}
    words = network.embed_words(encoder.encode(list(distinct)))[[distinct[w] for w in pooled]]
    sentences = network.embed_sentences(encoder.encode(texts))
    return sentences.repeat([len(pool) for pool in pools], axis=0), words
