"""The filters that are compared on rules. Those that learn see only the training rules."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from lscg.focus.embeddings import CachedEncoder
from lscg.focus.encoder import FrozenEncoder
from lscg.focus.focusnet import FoCusNet, embed_pairs
from lscg.focus.head import Head, fit_forest, pair_features
from lscg.focus.protocol import Encoder, Filter
from lscg.focus.retrieval import Retrieval
from lscg.focus.rules.encoders import PassageEncoder
from lscg.focus.rules.index import RuleIndex
from lscg.focus.tfidf import TfIdf
from lscg.focus.training import train_network
from lscg.seeding import generator_for
from pipeline.params import Head as HeadSettings
from pipeline.params import Train


def baseline_filters(
    rules: pd.DataFrame, cases: pd.DataFrame, encoder_name: str, train: Train, head: HeadSettings
) -> Iterator[tuple[str, Filter]]:
    yield "tfidf", TfIdf(list(rules["rule"]))
    texts = sorted({*rules["rule"], *cases["text"]})
    encoder = CachedEncoder(encoder_name, texts, FrozenEncoder(encoder_name).encode(texts))
    yield "dense", Retrieval(encoder, top_k=len(rules))
    yield "focusnet", _focusnet(*_training_part(rules, cases), encoder, train, head)


def our_filters(
    rules: pd.DataFrame, cases: pd.DataFrame, encoder: PassageEncoder, *, seed: int
) -> Iterator[tuple[str, Filter]]:
    index = partial(RuleIndex, list(rules["rule"]), encoder)
    yield "focus_no_rerank", index(rerank=False)
    yield "focus", (focus := index())
    train_rules, train = _training_part(rules, cases)
    rows = {rule: row for row, rule in enumerate(train_rules)}
    # An index of their own, so that no test rule is even a negative.
    adapter = RuleIndex(train_rules, encoder, rerank=False).fit(
        list(train["text"]), [[rows[rule]] for rule in train["rule"]], seed=seed
    )
    focus.use(adapter)
    yield "focus_trained", focus


def _training_part(rules: pd.DataFrame, cases: pd.DataFrame) -> tuple[list[str], pd.DataFrame]:
    return list(rules[rules["part"] == "train"]["rule"]), cases[cases["part"] == "train"]


def _focusnet(
    rules: list[str], cases: pd.DataFrame, encoder: Encoder, train: Train, head: HeadSettings
) -> FoCusNet:
    """The paper's three phases, with a rule in the place of a word."""
    texts, own = list(cases["text"]), list(cases["rule"])
    examples = [(text, [rule]) for text, rule in zip(texts, own, strict=True)]
    # Nothing is chosen by the validation loss, so the training rows stand in for it.
    network, _ = train_network(encoder, examples, examples, **train.model_dump())
    steps = generator_for(head.seed, "negatives").integers(1, max(len(rules), 2), len(own))
    pairs = [
        [rule, rules[(rules.index(rule) + step) % len(rules)]]
        for rule, step in zip(own, steps.tolist(), strict=True)
    ]
    forest = fit_forest(
        pair_features(*embed_pairs(encoder, network, texts, pairs), head.features),
        np.tile([True, False], len(pairs)),
        **head.model_dump(include={"trees", "max_depth", "min_samples_leaf", "seed"}),
    )
    return FoCusNet(encoder, network, Head(forest, head.features, threshold=0.5))
