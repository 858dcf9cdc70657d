"""Tables of cached embeddings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lscg.focus.embeddings import CachedEncoder
from lscg.focus.protocol import Encoder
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
