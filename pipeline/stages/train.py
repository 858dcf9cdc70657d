"""FoCusNet, phase 2: train the projection and the attention pooling."""

from lscg.focus.checkpoint import save_network
from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.embeddings import read_embeddings
from pipeline.params import Params
from pipeline.plots import write_curve
from pipeline.tables import read_table, write_json
from pipeline.training import train_on


def main(params: Params) -> None:
    commonnet = read_table(paths.COMMONNET, schemas.COMMONNET)
    network, history = train_on(commonnet, read_embeddings(), params.train)
    save_network(network, paths.NETWORK)
    size = sum(weights.numel() for weights in network.parameters())
    write_json({"parameters": size, **vars(history[-1])}, paths.metrics("train"))
    write_curve([vars(epoch) for epoch in history], "focusnet_training")


if __name__ == "__main__":
    run_command(main)
