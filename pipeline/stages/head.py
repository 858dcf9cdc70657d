"""FoCusNet, phase 3: fit the forest, and set its threshold on the validation sentences."""

from dataclasses import replace

import numpy as np

from lscg.focus.checkpoint import load_network, save_head
from lscg.focus.focusnet import embed_pairs
from lscg.focus.head import Head, fit_forest, pair_features, threshold_for_recall
from lscg.focus.protocol import Vectors
from pipeline import paths, schemas
from pipeline.filters.embeddings import read_embeddings
from pipeline.filters.focusnet_pairs import draw_pairs
from pipeline.params import Params
from pipeline.tables import read_table, read_words, write_json


def main(params: Params) -> None:
    settings = params.head
    commonnet = read_table(paths.COMMONNET, schemas.COMMONNET)
    vocabulary = read_words(paths.VOCABULARY)
    encoder, network = read_embeddings(), load_network(paths.NETWORK)

    def embedded(part: str) -> tuple[Vectors, Vectors]:
        pairs = draw_pairs(
            commonnet, vocabulary, part=part, limit=settings.sentences, seed=settings.seed
        )
        return embed_pairs(encoder, network, list(pairs), list(pairs.values()))

    features = pair_features(*embedded("train"), settings.features)
    forest = fit_forest(
        features,
        # Each sentence's rows are its present word, then its absent one.
        np.arange(len(features)) % 2 == 0,
        trees=settings.trees,
        max_depth=settings.max_depth,
        min_samples_leaf=settings.min_samples_leaf,
        seed=settings.seed,
    )
    head = Head(forest, settings.features, threshold=0.5)
    present, absent = head.scores(*embedded("validation")).reshape(-1, 2).T
    head = replace(head, threshold=threshold_for_recall(present, settings.target_recall))
    save_head(head, paths.HEAD)
    metrics = {
        "validation_sentences": len(present),
        "threshold": head.threshold,
        "recall": float(np.mean(present >= head.threshold)),
        "false_positive_rate": float(np.mean(absent >= head.threshold)),
    }
    write_json(metrics, paths.metrics("head"))
