"""FoCusNet with the paper's encoder and forest, as the study of chat models trained it."""

from collections.abc import Sequence

from lscg.focus.checkpoint import load_head, load_network
from lscg.focus.encoder import FrozenEncoder
from lscg.focus.focusnet import FoCusNet
from pipeline import paths


def open_filter(constraints: Sequence[str]) -> FoCusNet:
    network = load_network(paths.PAPER_NETWORK)
    return FoCusNet(FrozenEncoder(network.encoder), network, load_head(paths.PAPER_HEAD))
