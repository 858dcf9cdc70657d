"""Shortlist every pool by retrieval."""

from lscg.focus.retrieval import Retrieval
from pipeline import paths
from pipeline.command import run_command
from pipeline.embeddings import read_embeddings
from pipeline.params import Params
from pipeline.shortlists import write_shortlists


def main(params: Params) -> None:
    encoder = read_embeddings(paths.WORD_EMBEDDINGS, paths.EMBEDDINGS)
    retrieval = Retrieval(encoder, top_k=params.rag.top_k)
    write_shortlists("rag", retrieval, params.pools.sizes)


if __name__ == "__main__":
    run_command(main)
