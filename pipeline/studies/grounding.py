"""Table 5: does a definition find its own word among random ones?"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lscg.errors import LscgError
from lscg.seeding import generator_for
from lscg.words.wordlist import WordList, entries_in
from pipeline.rates import interval
from pipeline.studies.space import Space


def with_candidates(
    probes: pd.DataFrame, vocabulary: Sequence[str], *, count: int, seed: int
) -> pd.DataFrame:
    """Give each probe `count` candidates: its own word first, then others at random."""
    if count > len(vocabulary):
        raise LscgError(f"studies.ablation.candidates is more than the {len(vocabulary)} words")
    candidates = []
    for probe in probes.itertuples():
        generator = generator_for(seed, "candidates", probe.kind, probe.word)
        drawn = (vocabulary[at] for at in generator.choice(len(vocabulary), count, replace=False))
        candidates.append([probe.word, *(word for word in drawn if word != probe.word)][:count])
    return probes.assign(candidates=candidates)


def cosines(space: Space, probes: pd.DataFrame) -> NDArray[np.floating]:
    texts = space.texts(list(probes["text"]))
    rows = zip(probes["candidates"], texts, strict=True)
    return np.array([space.words(words) @ text for words, text in rows])


def string_matches(probes: pd.DataFrame) -> NDArray[np.floating]:
    matcher = WordList(set().union(*probes["candidates"]), match="stem")
    rows = ((entries_in(matcher, probe.text), probe.candidates) for probe in probes.itertuples())
    return np.array([[word in found for word in words] for found, words in rows], dtype=float)


def retrieval_indices(
    probes: pd.DataFrame, scores: NDArray[np.floating], *, confidence: float
) -> dict[str, float]:
    """The paper's MRI: how often the first candidate is among the best k. Ties go by chance."""
    better = (scores > scores[:, :1]).sum(axis=1)
    level = (scores == scores[:, :1]).sum(axis=1)
    figures: dict[str, float] = {}
    for kind in sorted(set(probes["kind"])):
        own = (probes["kind"] == kind).to_numpy()
        figures[f"{kind}_n"] = count = int(own.sum())
        for k in (1, 5):
            hits = float(np.clip((k - better[own]) / level[own], 0, 1).sum())
            key = f"{kind}_mri_{k}"
            figures[key] = hits / count
            figures[f"{key}_ci_low"], figures[f"{key}_ci_high"] = interval(
                round(hits), count, confidence
            )
    return figures
