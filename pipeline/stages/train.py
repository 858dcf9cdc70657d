"""FoCusNet, phase 2: train the projection and the attention pooling."""

from lscg.focus.checkpoint import save_network
from pipeline import paths, schemas
from pipeline.filters.embeddings import read_embeddings
from pipeline.filters.focusnet_training import train_on
from pipeline.params import Params
from pipeline.tables import read_table, write_curve, write_json


def main(params: Params) -> None:
    commonnet = read_table(paths.COMMONNET, schemas.COMMONNET)
    network, history = train_on(commonnet, read_embeddings(), params.train)
    save_network(network, paths.NETWORK)
    size = sum(weights.numel() for weights in network.parameters())
    write_json({"parameters": size, **vars(history[-1])}, paths.metrics("train"))
    write_curve([vars(epoch) for epoch in history], "focusnet_training")
