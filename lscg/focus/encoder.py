"""Phase 1: the frozen sentence-transformers encoder."""

import logging
from collections.abc import Sequence

import numpy as np
from sentence_transformers import SentenceTransformer

from lscg.focus.protocol import Vectors
from lscg.pretrained import best_device, loading, scoring_dtype

logger = logging.getLogger(__name__)


class FrozenEncoder:
    def __init__(self, name: str, *, batch_size: int = 128, rounded: bool = False) -> None:
        """`rounded` allows half precision, where the CPU is faster with it."""
        self.name = name
        self._batch_size = batch_size
        with loading(name):
            self._model = SentenceTransformer(name, device=str(best_device()))
        self._half = rounded and scoring_dtype() == "bfloat16"
        if self._half:
            self._model.bfloat16()

    def encode(self, texts: Sequence[str]) -> Vectors:
        self._warn_of_long_texts(texts)
        vectors = self._model.encode(
            list(texts),
            batch_size=self._batch_size,
            normalize_embeddings=True,
            show_progress_bar=len(texts) > self._batch_size,
        )
        vectors = np.asarray(vectors, dtype=np.float32)
        # Half precision leaves their lengths a little off.
        return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True) if self._half else vectors

    def _warn_of_long_texts(self, texts: Sequence[str]) -> None:
        limit = self._model.max_seq_length
        tokens = self._model.tokenizer(list(texts), verbose=False)["input_ids"]
        if limit and (count := sum(len(ids) > limit for ids in tokens)):
            logger.warning("%s reads only the first %d tokens of %d texts", self.name, limit, count)
