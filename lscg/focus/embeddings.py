"""Embeddings computed once and read back in place of the encoder."""

from collections.abc import Iterable, Sequence

from lscg.errors import LscgError
from lscg.focus.protocol import Vectors


class CachedEncoder:
    def __init__(self, name: str, texts: Iterable[str], vectors: Vectors) -> None:
        self.name = name
        self._rows = {text: row for row, text in enumerate(texts)}
        self._vectors = vectors

    def encode(self, texts: Sequence[str]) -> Vectors:
        try:
            return self._vectors[[self._rows[text] for text in texts]]
        except KeyError as missing:
            raise LscgError(f"no cached embedding of {missing}") from None
