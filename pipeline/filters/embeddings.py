"""Tables of cached embeddings."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from lscg.errors import LscgError
from lscg.focus.embeddings import CachedEncoder
from lscg.focus.protocol import Encoder, Vectors
from pipeline import paths, schemas
from pipeline.tables import read_table, write_table


def write_embeddings(encoder: Encoder, texts: Sequence[str], path: Path = paths.EMBEDDINGS) -> None:
    vectors = list(encoder.encode(texts))
    table = pd.DataFrame({"encoder": encoder.name, "text": texts, "vector": vectors})
    write_table(table, path, schemas.EMBEDDINGS)


def read_embeddings(*files: Path) -> CachedEncoder:
    """One encoder's tables, read as one. For a text that is in several, the last counts."""
    table = pd.concat(read_table(path, schemas.EMBEDDINGS) for path in files or [paths.EMBEDDINGS])
    return CachedEncoder(table["encoder"].iloc[0], table["text"], np.stack(list(table["vector"])))


class StoredEncoder:
    """The tables' vectors, and for a text that they lack, such as a user's, the encoder's own."""

    def __init__(self, *files: Path) -> None:
        self._stored = read_embeddings(*files)
        self._others: dict[str, Vectors] = {}
        self.name = self._stored.name

    def encode(self, texts: Sequence[str]) -> Vectors:
        with suppress(LscgError):
            return self._stored.encode(texts)
        if new := sorted(set(texts) - self._others.keys()):
            self._others |= zip(new, self._live.encode(new), strict=True)
        return np.stack([self._others[text] for text in texts])

    @cached_property
    def _live(self) -> Encoder:
        # Imported late: it takes seconds, and the experiment's own texts are all stored.
        from lscg.focus.encoder import FrozenEncoder

        return FrozenEncoder(self.name)
