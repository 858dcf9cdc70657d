"""Training FoCusNet's network on rows of CommonNet."""

import math

import pandas as pd

from lscg.errors import LscgError
from lscg.focus.network import Network
from lscg.focus.protocol import Encoder
from lscg.focus.training import Losses, train_network
from pipeline.params import Train


def train_on(rows: pd.DataFrame, encoder: Encoder, settings: Train) -> tuple[Network, list[Losses]]:
    examples = {
        part: list(zip(own["text"], own["words"], strict=True))
        for part, own in rows.groupby("part")
    }
    network, history = train_network(
        encoder, examples["train"], examples["validation"], **settings.model_dump()
    )
    if not math.isfinite(history[-1].validation_loss):
        raise LscgError("training diverged: lower the learning_rate or raise the temperature")
    return network, history
