"""Train the default filter's correction, and measure recall with and without it."""

from collections import defaultdict

import numpy as np
import pandas as pd

from lscg.atomic_write import replacing
from lscg.focus.rules.adapter import CHECKPOINT_VERSION
from lscg.focus.rules.encoders import DEFAULT_ENCODERS, Ensemble
from lscg.focus.rules.index import RuleIndex
from lscg.focus.rules.vector_cache import DiskCache
from lscg.focus.weights import tensors_as_bytes
from pipeline import paths
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.rule_judge.filter_fitting import fit_default_adapter
from pipeline.rule_judge.filter_pairs import tested_pairs, training_pairs
from pipeline.rule_judge.parts import Parts
from pipeline.rules.recall import score_ranks
from pipeline.tables import write_json


def main(params: Params) -> None:
    settings = required(params.rule_judge, "rule_judge").filter
    parts = Parts(required(params.rule_judge, "rule_judge").seed)
    encoder = DiskCache(Ensemble(settings.encoders or DEFAULT_ENCODERS), paths.RULE_VECTORS)
    sets = training_pairs(parts, settings.stories, settings.conversations)
    adapter = fit_default_adapter(encoder, list(sets.values()), settings, parts.seed)
    # As it will be stored, in half the size.
    tensors = adapter.half().state_dict()
    metadata = {"format_version": CHECKPOINT_VERSION, "encoder": encoder.name}
    paths.RULE_ADAPTER.parent.mkdir(parents=True, exist_ok=True)
    with replacing(paths.RULE_ADAPTER) as draft:
        draft.write_bytes(
            tensors_as_bytes(tensors, metadata | {"fingerprint": encoder.fingerprint})
        )

    metrics: dict[str, dict[str, object]] = defaultdict(dict)
    for name, rule_set in ("moral_stories", parts.moral_stories), ("or_sharc", parts.or_sharc):
        index, (texts, rules) = (
            RuleIndex(rule_set.rules, encoder),
            tested_pairs(rule_set, parts.seed),
        )
        for title, own in ("uncorrected", None), ("corrected", adapter.float()):
            index.use(own)
            ranks = [
                np.argsort(-scores, kind="stable").tolist().index(rule_set.rules.index(rule)) + 1
                for scores, rule in zip(index.scores(texts), rules, strict=True)
            ]
            rows = pd.DataFrame({"rule": rules, "rank": ranks})
            figures = score_ranks(rows, confidence=params.score.confidence)
            metrics[name][title] = figures | {"trained_on": own is not None}
    write_json(metrics, paths.metrics("rule_judge/filter"))
