"""FoCusNet, as the stages `train` and `head` made it."""

from collections.abc import Sequence

from lscg.focus.checkpoint import load_head, load_network
from lscg.focus.focusnet import FoCusNet
from pipeline import paths
from pipeline.filters.embeddings import StoredEncoder


def open_filter(constraints: Sequence[str]) -> FoCusNet:
    encoder = StoredEncoder(paths.WORD_EMBEDDINGS, paths.EMBEDDINGS)
    return FoCusNet(encoder, load_network(paths.NETWORK), load_head(paths.HEAD))
