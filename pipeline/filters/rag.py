"""Retrieval, as the stage `rag` set it."""

import json
from collections.abc import Sequence

from lscg.focus.retrieval import Retrieval
from pipeline import paths
from pipeline.filters.embeddings import read_embeddings


def open_filter(constraints: Sequence[str]) -> Retrieval:
    encoder = read_embeddings(paths.WORD_EMBEDDINGS, paths.EMBEDDINGS)
    return Retrieval(encoder, top_k=json.loads(paths.RAG.read_bytes())["top_k"])
