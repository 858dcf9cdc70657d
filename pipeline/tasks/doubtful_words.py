"""The strategy `late`: the filter decides the words that it is sure of, and a model the others.

The thresholds are set anew for each model, on validation sentences with pools like the cell's.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from lscg.errors import LscgError
from lscg.llm.answers import parse_probability
from lscg.llm.protocol import Engine, Reply, Request
from lscg.strategies import Case, Ending, Steering, Transcript
from pipeline import paths, schemas
from pipeline.params import Doubts
from pipeline.tables import read_table, read_words
from pipeline.tasks.task import BatchStrategy

# Only a word's very spelling reaches this score, so the model is never asked about it.
_SAME_SPELLING = 0.999
_SCORE_STEP = 0.05
# Enough for a server that wraps the verdict in JSON.
_ANSWER_TOKENS = 16

Candidate = tuple[str, str, float]
"""A word of the pool, the sentence's word that is most like it, and the filter's score."""


@dataclass(frozen=True)
class Thresholds:
    doubtful_score: float
    """From this score of the filter's, the model is asked about a word,"""
    sure_score: float
    """and from this one the word is present."""
    sure_probability: float
    """From this probability of the model's, a doubtful word is present."""
    alone_score: float
    """The best threshold for the filter with no model, to show what the model adds."""


@dataclass(kw_only=True)
class Decided(Transcript):
    columns: dict[str, float]


def strategy(settings: Doubts) -> BatchStrategy:
    return BatchStrategy(partial(_run, settings), needs=("late",))


def _run(
    settings: Doubts, cases: Sequence[Case], steering: Steering, engine: Engine
) -> list[Decided]:
    # Imported late: torch takes seconds to load, and other strategies don't need it.
    from pipeline.filters.doubts import candidates
    from pipeline.filters.late import open_filter

    words = {word for case in cases for word in case["words"]}
    doubts = _most_alike(
        read_table(paths.DOUBTS, schemas.DOUBTS),
        size=max(len(case["words"]) for case in cases),
        untrained=words <= set(read_words(paths.UNSEEN_WORDS)),
    )
    late = open_filter(sorted(words))
    found = [candidates(late, case["sentence"], case["words"], settings) for case in cases]
    return decided(found, calibrated(doubts, steering, engine), steering, engine)


def _most_alike(doubts: pd.DataFrame, *, size: int, untrained: bool) -> pd.DataFrame:
    """A larger pool has more look-alikes, and untrained words score lower."""
    if doubts.empty:
        raise LscgError(
            "no validation sentence has a doubtful word: lower late.doubts.lowest_score"
        )
    kind = doubts[doubts["untrained"] == untrained]
    kind = doubts if kind.empty else kind
    nearest = min(sorted(set(kind["size"])), key=lambda own: abs(np.log(own / size)))
    return kind[kind["size"] == nearest]


def decided(
    found: Sequence[Sequence[Candidate]], thresholds: Thresholds, steering: Steering, engine: Engine
) -> list[Decided]:
    """A transcript for each sentence's candidates. One sure word spares the model all of them."""
    best = [max((score for _, _, score in own), default=-1) for own in found]
    doubtful = [
        [
            one[:2]
            for one in own
            if thresholds.doubtful_score <= one[2] and top < thresholds.sure_score
        ]
        for own, top in zip(found, best, strict=True)
    ]
    answers = _asked([pair for own in doubtful for pair in own], steering, engine)
    transcripts = []
    for pairs, top in zip(doubtful, best, strict=True):
        exchanges = [answers[pair] for pair in pairs]
        probabilities = [parse_probability(reply.text) for _, reply in exchanges]
        ending: Ending
        if not pairs:
            ending = "sure_word" if top >= thresholds.sure_score else "empty_shortlist"
        elif any(p is not None and p >= thresholds.sure_probability for p in probabilities):
            ending = "confirmed"
        else:
            ending = "unreadable_shortlist" if None in probabilities else "dismissed"
        columns = vars(thresholds) | {"best_score": float(top)}
        transcripts.append(Decided(exchanges, ending, columns=columns))
    return transcripts


def calibrated(doubts: pd.DataFrame, steering: Steering, engine: Engine) -> Thresholds:
    """The thresholds that get the most validation sentences right, and of those the cheapest."""
    from lscg.focus.late_training import best_threshold

    sentences = doubts.groupby("id").agg(best=("score", "max"), invalid=("invalid", "first"))
    best, invalid = sentences["best"].to_numpy(), sentences["invalid"].to_numpy()
    unsure = doubts[doubts["id"].map(sentences["best"]) < _SAME_SPELLING]
    pairs = list(zip(unsure["word"], unsure["match"], strict=True))
    answers = _asked(pairs, steering, engine)
    probabilities = [parse_probability(answers[pair][1].text) for pair in pairs]
    # The thresholds would leave such a model out, and the filter's score would pass for its own.
    if probabilities.count(None) > len(pairs) / 2:
        raise LscgError(
            f"the strategy late needs True or False within {_ANSWER_TOKENS} tokens, and most of "
            "the model's replies had neither: if it thinks first, set `thinking: false`"
        )
    unsure = unsure.assign(p=[own or 0.0 for own in probabilities])
    alone = best_threshold(best, invalid)

    def tried(low: float, high: float) -> tuple[tuple[int, int], Thresholds]:
        asked = (low <= best) & (best < high)
        likeliest = unsure[unsure["score"] >= low].groupby("id")["p"].max()
        said = likeliest.reindex(sentences.index).to_numpy(float)[asked]
        cut = best_threshold(said, invalid[asked]) if asked.any() else 0.5
        verdicts = best >= high
        verdicts[asked] = said >= cut
        merit = int(np.sum(verdicts == invalid)), -int(asked.sum())
        return merit, Thresholds(low, high, cut, alone)

    steps = np.arange(
        np.floor(doubts["score"].min() / _SCORE_STEP) * _SCORE_STEP, 0.96, _SCORE_STEP
    )
    bands = combinations_with_replacement([*steps.round(2).tolist(), _SAME_SPELLING], 2)
    return max((tried(*band) for band in bands), key=lambda result: result[0])[1]


def _asked(
    pairs: Sequence[tuple[str, str]], steering: Steering, engine: Engine
) -> dict[tuple[str, str], tuple[Request, Reply]]:
    """The question is about two words alone, so sentences, pools and seeds share its answer."""
    steering = replace(
        steering, answer_mode="constrained", temperature=0, max_tokens=_ANSWER_TOKENS, seed=0
    )
    requests = {
        (word, match): replace(steering.ask_verdict("doubt", word=word, match=match), weighed=True)
        for word, match in pairs
    }
    replies = dict(engine.generate(list(requests.values())))
    return {pair: (request, replies[at]) for at, (pair, request) in enumerate(requests.items())}
