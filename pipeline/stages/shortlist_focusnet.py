"""Shortlist every pool with FoCusNet."""

from lscg.focus.checkpoint import load_head, load_network
from lscg.focus.focusnet import FoCusNet
from pipeline import paths
from pipeline.command import run_command
from pipeline.embeddings import read_embeddings
from pipeline.params import Params
from pipeline.shortlists import write_shortlists


def main(params: Params) -> None:
    encoder = read_embeddings(paths.WORD_EMBEDDINGS, paths.EMBEDDINGS)
    focusnet = FoCusNet(encoder, load_network(paths.NETWORK), load_head(paths.HEAD))
    write_shortlists("focusnet", focusnet, params.pools.sizes)


if __name__ == "__main__":
    run_command(main)
