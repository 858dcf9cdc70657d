"""Lexical retrieval: BM25 over stems and pairs of stems."""

import logging
import math
from collections.abc import Sequence
from itertools import pairwise

import bm25s
import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from lscg.focus.protocol import Vectors
from lscg.words.morphology import stem
from lscg.words.normalise import words_of

# It sets its own logger to DEBUG.
logging.getLogger("bm25s").setLevel(logging.WARNING)


class Lexical:
    def __init__(self, passages: Sequence[str]) -> None:
        terms = [_terms(passage) for passage in passages]
        self._size = len(passages)
        self._known = {term for own in terms for term in own}
        self._bm25 = bm25s.BM25(k1=1.2, b=0.75)
        if self._known:
            self._bm25.index(terms, show_progress=False)

    def scores(self, text: str) -> Vectors:
        """On a scale where sharing one rare term is about 0.4, whatever the pool's size.

        Unlike a rank or a z-score, that stays small when the text and the rules share few words.
        """
        terms = sorted(self._known.intersection(_terms(text)))
        if not terms:
            return np.zeros(self._size, dtype=np.float32)
        return np.asarray(self._bm25.get_scores(terms) / math.log(self._size + 1), dtype=np.float32)


def _terms(text: str) -> list[str]:
    stems = [stem(word) for word in words_of(text) if word not in ENGLISH_STOP_WORDS]
    return stems + [" ".join(pair) for pair in pairwise(stems)]
