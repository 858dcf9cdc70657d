"""The table of cached embeddings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from lscg.focus.embeddings import CachedEncoder
from lscg.focus.protocol import Encoder
from pipeline import paths, schemas
from pipeline.tables import read_table, write_table


def write_embeddings(encoder: Encoder, texts: Sequence[str]) -> None:
    vectors = list(encoder.encode(texts))
    table = pd.DataFrame({"encoder": encoder.name, "text": texts, "vector": vectors})
    write_table(table, paths.EMBEDDINGS, schemas.EMBEDDINGS)


def read_embeddings() -> CachedEncoder:
    table = read_table(paths.EMBEDDINGS, schemas.EMBEDDINGS)
    return CachedEncoder(table["encoder"].iloc[0], table["text"], np.stack(list(table["vector"])))
