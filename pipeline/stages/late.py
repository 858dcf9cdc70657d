"""Train the late-interaction filter, and set its threshold on the validation sentences."""

import math
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd
import torch
from tqdm import tqdm

from lscg.errors import LscgError
from lscg.focus.checkpoint import save_network
from lscg.focus.late import Late
from lscg.focus.late_network import LateNetwork
from lscg.focus.late_training import best_threshold, train_late
from lscg.focus.protocol import Encoder
from lscg.pretrained import best_device
from pipeline import paths, schemas
from pipeline.filters.doubts import as_table, candidates_table
from pipeline.filters.embeddings import read_embeddings
from pipeline.filters.late_data import (
    SPARE_WORDS,
    choose_unseen,
    count_words,
    training_matches,
    unseen_pools,
    validation_pools,
    validation_sentences,
)
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.tables import read_table, read_words, write_curve, write_json, write_table


def main(params: Params) -> None:
    settings = required(params.late, "late")
    commonnet = read_table(paths.COMMONNET, schemas.COMMONNET)
    vocabulary = read_words(paths.VOCABULARY)
    lemmas = read_words(paths.LEMMAS)
    encoder = read_embeddings(paths.WORD_EMBEDDINGS)
    unseen = choose_unseen(vocabulary + lemmas, share=settings.unseen_share, seed=settings.seed)
    # The next words of the same draw, which stand in for unseen ones when thresholds are set.
    share = settings.unseen_share + (settings.doubts.untrained_share if settings.doubts else 0)
    untrained = choose_unseen(vocabulary + lemmas, share=share, seed=settings.seed)
    counts = count_words(commonnet)
    matches = training_matches([*counts, *vocabulary, *lemmas], untrained)
    pools_of = partial(
        validation_pools, commonnet, vocabulary, lemmas, unseen=unseen, seed=settings.seed
    )
    pools = pools_of(size=settings.pool_size)

    torch.manual_seed(settings.seed)
    network = LateNetwork(
        encoder=encoder.name,
        input_size=encoder.encode([next(iter(matches))]).shape[1],
        hidden_size=settings.hidden_size,
        embedding_size=settings.embedding_size,
    ).to(best_device())
    first_accuracy = _calibrate(network, encoder, pools)
    training = settings.model_dump(
        include={"learning_rate", "epochs", "batch_size", "hard_negatives", "seed"}
    )
    losses = train_late(network, encoder, matches, counts, **training)
    curve = []
    for loss in tqdm(losses, total=settings.epochs, desc="late", unit="epoch"):
        if not math.isfinite(loss):
            raise LscgError("training diverged: lower late.learning_rate")
        accuracy = _calibrate(network, encoder, pools)
        curve.append({"train_loss": loss, "validation_accuracy": accuracy})

    save_network(network, paths.LATE)
    write_table(pd.DataFrame({"word": unseen}, dtype=str), paths.UNSEEN_WORDS, schemas.WORDS)
    doubts = as_table([])
    if own := settings.doubts:
        sets = [(False, pools_of(size=size, sentences=own.sentences)) for size in own.sizes]
        stand_ins = sorted(set(untrained) - set(unseen))
        for table in unseen_pools(
            validation_sentences(commonnet, unseen),
            stand_ins,
            sizes=[max(1, len(stand_ins) - SPARE_WORDS)],
            seed=settings.seed,
        ).values():
            sets.append((True, table.head(own.sentences)))
        doubts = candidates_table(network, encoder, sets, own)
    write_table(doubts, paths.DOUBTS, schemas.DOUBTS)
    metrics = {
        "parameters": sum(weights.numel() for weights in network.parameters()),
        "training_words": len(matches),
        "unseen_words": len(unseen),
        "validation_sentences": len(pools),
        "validation_pool_size": len(pools["words"][0]),
        "threshold": float(network.threshold),
        "untrained_validation_accuracy": first_accuracy,
        **curve[-1],
    }
    write_json(metrics, paths.metrics("late"))
    write_curve(curve, "late_training")


def _calibrate(network: LateNetwork, encoder: Encoder, pools: pd.DataFrame) -> float:
    """Set the threshold at which the filter alone is most accurate, and return that accuracy."""
    late = Late(encoder, network, chain.from_iterable(pools["words"]))
    best = np.array([late.scores(row.sentence, row.words).max() for row in pools.itertuples()])
    invalid = pools["invalid"].to_numpy()
    network.threshold.fill_(threshold := best_threshold(best, invalid))
    return float(np.mean((best >= threshold) == invalid))
