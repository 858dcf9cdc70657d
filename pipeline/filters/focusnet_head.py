"""Fitting FoCusNet's forest on CommonNet, and setting its threshold on validation sentences."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lscg.focus.focusnet import embed_pairs
from lscg.focus.head import Head, fit_forest, pair_features, threshold_for_recall
from lscg.focus.network import Network
from lscg.focus.protocol import Encoder, Vectors
from pipeline.filters.focusnet_pairs import draw_pairs
from pipeline.params import Head as Settings


def fit_head(
    commonnet: pd.DataFrame,
    vocabulary: Sequence[str],
    encoder: Encoder,
    network: Network,
    settings: Settings,
    *,
    threshold: float | None = None,
) -> tuple[Head, dict[str, float]]:
    """The head and its figures. Without a `threshold`, the target recall sets it."""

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
    head = replace(
        head, threshold=threshold or threshold_for_recall(present, settings.target_recall)
    )
    return head, {
        "validation_sentences": len(present),
        "threshold": head.threshold,
        "recall": float(np.mean(present >= head.threshold)),
        "false_positive_rate": float(np.mean(absent >= head.threshold)),
    }
