"""Retrieval, as the stage `rag` set it."""

import json
from collections.abc import Sequence

from lscg.focus.retrieval import Retrieval
from pipeline import paths
from pipeline.filters.embeddings import StoredEncoder


def open_filter(constraints: Sequence[str]) -> Retrieval:
    encoder = StoredEncoder(paths.WORD_EMBEDDINGS, paths.EMBEDDINGS)
    return Retrieval(encoder, top_k=json.loads(paths.RAG.read_bytes())["top_k"])
