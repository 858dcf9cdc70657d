"""Retrieval has nothing to train. Its settings stand in for a checkpoint."""

from pipeline import paths
from pipeline.params import Params
from pipeline.tables import write_json


def main(params: Params) -> None:
    write_json({"encoder": params.embed.encoder, "top_k": params.rag.top_k}, paths.RAG)
