"""Texts and words as a variant's head sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lscg.focus.head import Features, pair_features
from lscg.focus.network import Network
from lscg.focus.protocol import Encoder, Vectors

Pairs = Mapping[str, tuple[str, str]]
"""Sentences, each with a word that it holds and one that it does not."""


def labels_of(pairs: Pairs) -> NDArray[np.bool_]:
    return np.tile([True, False], len(pairs))


@dataclass(frozen=True)
class Space:
    encoder: Encoder
    network: Network | None
    """Without one, the frozen encoder's own vectors."""

    def texts(self, texts: Sequence[str]) -> Vectors:
        vectors = self.encoder.encode(texts)
        return self.network.embed_sentences(vectors) if self.network else vectors

    def words(self, words: Sequence[str]) -> Vectors:
        vectors = self.encoder.encode(words)
        return self.network.embed_words(vectors) if self.network else vectors

    def features(self, pairs: Pairs, features: Features) -> Vectors:
        words = self.words([word for both in pairs.values() for word in both])
        return pair_features(self.texts(list(pairs)).repeat(2, axis=0), words, features)
