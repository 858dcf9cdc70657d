"""Training a pool's filter on a user's pairs, and measuring it on texts that were held out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lscg.atomic_write import replacing
from lscg.errors import LscgError
from lscg.seeding import stable_hash

if TYPE_CHECKING:
    from lscg.focus.rules.index import RuleIndex

_DEPTHS = (1, 5, 10, 30)
_HELD_OUT_SHARE = 0.2

Examples = Mapping[str, Sequence[int]]
"""Texts, each with the positions of the rules that bind it."""


@dataclass(frozen=True)
class Training:
    trained_texts: int
    held_out_texts: int
    recall_before: dict[int, float]
    """Of the untrained filter: the share of held-out pairs whose rule is among the best k, by k."""
    recall_after: dict[int, float]


def train_filter(
    open_index: Callable[[], "RuleIndex"], examples: Examples, checkpoint: Path, *, seed: int
) -> Training:
    if checkpoint.is_dir() or not checkpoint.parent.is_dir():
        raise LscgError(f"cannot write {checkpoint}: it must be a file in a folder that exists")
    index = open_index()
    from lscg.focus.weights import weights_as_bytes

    texts = sorted(examples, key=lambda text: stable_hash(seed, text))
    count = round(_HELD_OUT_SHARE * len(texts))
    held_out, train = {text: examples[text] for text in texts[:count]}, texts[count:]
    index.use(None)
    before = _recall(index, held_out)
    adapter = index.fit(train, [examples[text] for text in train], seed=seed)
    index.use(adapter)
    with replacing(checkpoint) as draft:
        draft.write_bytes(weights_as_bytes(adapter, adapter.encoder))
    return Training(len(train), count, before, _recall(index, held_out))


def _recall(index: "RuleIndex", examples: Examples) -> dict[int, float]:
    ranks = [
        np.argsort(np.argsort(-scores, kind="stable"))[list(positions)]
        for scores, positions in zip(index.scores(list(examples)), examples.values(), strict=True)
    ]
    return {depth: float(np.mean(np.concatenate(ranks) < depth)) for depth in _DEPTHS}
