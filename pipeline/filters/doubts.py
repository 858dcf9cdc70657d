"""The words that `late` is not sure of, which a language model may decide."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd

from lscg.focus.late import Late
from lscg.focus.late_network import LateNetwork
from lscg.focus.protocol import Encoder
from pipeline.params import Doubts

_TYPES = {"untrained": bool, "size": int, "id": int, "invalid": bool}
_TYPES |= {"word": str, "match": str, "score": float}


def candidates(
    late: Late, sentence: str, pool: Sequence[str], settings: Doubts
) -> list[tuple[str, str, float]]:
    """The pool's best words, each with the sentence's word that is most like it, and its score."""
    scores = late.scores(sentence, pool)
    return [
        (pool[at], late.best_match(sentence, pool[at]), float(scores[at]))
        for at in np.argsort(-scores, kind="stable")[: settings.words]
        if scores[at] >= settings.lowest_score
    ]


def candidates_table(
    network: LateNetwork,
    encoder: Encoder,
    sets: Sequence[tuple[bool, pd.DataFrame]],
    settings: Doubts,
) -> pd.DataFrame:
    """Every candidate of some validation pools. Each set says whether its words are untrained."""
    rows: list[tuple[object, ...]] = []
    for untrained, pools in sets:
        late = Late(encoder, network, chain.from_iterable(pools["words"]))
        rows += [
            (untrained, len(row.words), row.id, row.invalid, *candidate)
            for row in pools.itertuples()
            for candidate in candidates(late, row.sentence, row.words, settings)
        ]
    # Sizes that a small corpus can't fill come out as the same pools.
    return as_table(rows).drop_duplicates(ignore_index=True)


def as_table(rows: Sequence[tuple[object, ...]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(_TYPES)).astype(_TYPES)
