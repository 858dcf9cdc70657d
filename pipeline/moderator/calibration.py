"""Comparing rewriters, and setting the score from which a rewrite is trusted.

Both use validation sentences, so that the test sentences of Table 3 decide nothing.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from lscg.rewrite.outcome import Rewrite
from lscg.words.normalise import sentence_key
from pipeline.data.holdout import draw_sentences
from pipeline.data.pools import build_pools
from pipeline.data.sources.corpus import Sentence
from pipeline.judge.metric import Pair, Verdict
from pipeline.rates import rate_figures

_STEPS = 20


def invalid_sentences(
    corpus: pd.DataFrame,
    holdout: pd.DataFrame,
    vocabulary: Sequence[str],
    *,
    count: int,
    size: int,
    seed: int,
) -> pd.DataFrame:
    """Sentences and pools that are drawn as the test set's are, from the rest of the corpus."""
    tested = set(holdout["sentence"].map(sentence_key))
    rest = [
        Sentence(row.split, row.sentence, tuple(row.concepts))
        for row in corpus.itertuples()
        if sentence_key(row.sentence) not in tested
    ]
    drawn = pd.DataFrame(draw_sentences(rest, count=len(holdout), seed=seed, distinct=True))
    drawn = drawn.assign(id=range(len(drawn)))
    pools = build_pools(drawn, vocabulary, sizes=[size], checked=True, seed=seed)[size]
    return pools[pools["invalid"]].head(count)


def judged(
    rewrites: Sequence[Rewrite], judge: Callable[[Sequence[Pair]], list[Verdict]], threshold: float
) -> pd.DataFrame:
    """Each sentence's best rewrite, whether it was returned or only suggested."""
    pairs = [(own.source, own.suggestion or own.text) for own in rewrites if own.score is not None]
    verdicts = iter(judge(pairs))
    passed = [
        own.score is not None and (next(verdicts).score or 0) >= threshold for own in rewrites
    ]
    scores = pd.Series([own.score for own in rewrites], dtype=float)
    return pd.DataFrame({"score": scores, "passed": passed})


def figures(rewrites: pd.DataFrame, *, precision: float, confidence: float) -> dict[str, float]:
    """From each sentence's `score`, NaN if it has no rewrite, and whether the judge `passed` it.

    `min_score` is the lowest step at which that share of the rewrites that are returned pass.
    """
    steps = np.arange(_STEPS) / _STEPS
    passing = (rewrites["passed"][rewrites["score"] >= step].mean() for step in steps)
    reached = (step for step, share in zip(steps, passing, strict=True) if share >= precision)
    min_score = float(next(reached, 1))
    returned = rewrites["score"] >= min_score
    return {
        "n": len(rewrites),
        **rate_figures("valid_at_any_score", rewrites["passed"], confidence),
        "min_score": min_score,
        "returned": float(returned.mean()),
        **rate_figures("valid_of_returned", rewrites["passed"][returned], confidence),
        **rate_figures("semantically_valid", rewrites["passed"] & returned, confidence),
    }
