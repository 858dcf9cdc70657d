"""FoCusNet, phase 2: train the projection and the attention pooling."""

import math

from lscg.errors import LscgError
from lscg.focus.checkpoint import save_network
from lscg.focus.training import train_network
from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.embeddings import read_embeddings
from pipeline.params import Params
from pipeline.tables import read_table, write_json


def main(params: Params) -> None:
    commonnet = read_table(paths.COMMONNET, schemas.COMMONNET)
    examples = {
        part: list(zip(rows["text"], rows["words"], strict=True))
        for part, rows in commonnet.groupby("part")
    }
    network, history = train_network(
        read_embeddings(), examples["train"], examples["validation"], **params.train.model_dump()
    )
    if not math.isfinite(history[-1].validation_loss):
        raise LscgError("training diverged: lower train.learning_rate or raise train.temperature")
    save_network(network, paths.NETWORK)
    size = sum(weights.numel() for weights in network.parameters())
    write_json({"parameters": size, **vars(history[-1])}, paths.metrics("train"))


if __name__ == "__main__":
    run_command(main)
