"""The `local` install's score for a candidate: its meaning, its fluency, and how little it edits.

The pipeline's judge uses other models, so that no rewrite is chosen by the model that marks it.
"""

import math
from collections.abc import Sequence
from statistics import fmean
from threading import Lock

from transformers import RobertaForSequenceClassification

from lscg.llm.scoring_models import EntailmentModel, Score, ScoringModel, SurprisalModel
from lscg.rewrite.meaning import repeated_words

_ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-base"
# The two err on different pairs. This one is slower, so it is spared what the first rules out.
_SECOND_OPINION = "FacebookAI/roberta-large-mnli"
_FLUENCY_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODELS = (_ENTAILMENT_MODEL, _SECOND_OPINION, _FLUENCY_MODEL)
_MOST_TOKENS = 512
_HOPELESS = 0.06

# Where no candidate means the same, one that only says less ("garment" for "shirt") beats one that
# says something else, which beats a contradiction. Only the last falls below `passable`.
_SAME, _TRUE, _COMPATIBLE = 0.8, 0.15, 0.05
# Entailment overlooks a synonym of the wrong sense or grammar. A language model does not.
_NATS_PER_DISCOUNT = 15
# Both models like "trees and trees" for "foliage and trees".
_PER_REPEATED_WORD = 0.7


class Chooser:
    good = 0.75
    passable = 0.005
    trusted = 0.7
    """Set on validation sentences: `threshold.min_score` in metrics/rewriters.json."""

    def __init__(self) -> None:
        # A tokenizer serves one thread at a time.
        self._in_use = Lock()
        self._entailment = EntailmentModel(_ENTAILMENT_MODEL)
        self._second_opinion = EntailmentModel(_SECOND_OPINION)
        self._fluency = SurprisalModel(_FLUENCY_MODEL)
        # Its checkpoint has a pooler that no classifier uses, which each load would report.
        RobertaForSequenceClassification._keys_to_ignore_on_load_unexpected = ["pooler"]
        # Now, while the caller can still take another chooser.
        _ = self._entailment.weights, self._second_opinion.weights, self._fluency.weights

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        with self._in_use:
            first = _meanings(self._entailment, pairs)
            second = _meanings(self._second_opinion, [p for p in pairs if first[p] >= _HOPELESS])
            # The line break gives the first word something to follow.
            nats = _scored(self._fluency, [(f"\n{text}",) for pair in pairs for text in pair])
        surprisals = {text[1:]: value for (text,), value in nats.items()}
        return [
            fmean(own[old, new] for own in (first, second) if (old, new) in own)
            * _fluency(old, new, surprisals)
            * _PER_REPEATED_WORD ** repeated_words(old, new)
            for old, new in pairs
        ]


def _scored(
    model: ScoringModel[Score], inputs: Sequence[tuple[str, ...]]
) -> dict[tuple[str, ...], Score]:
    ordered = sorted(dict.fromkeys(inputs), key=lambda texts: len("".join(texts)))
    encoded = [model.encode(*texts, truncation=True, max_length=_MOST_TOKENS) for texts in ordered]
    return dict(zip(ordered, model.scores(encoded), strict=True))


def _meanings(
    model: EntailmentModel, pairs: Sequence[tuple[str, str]]
) -> dict[tuple[str, str], float]:
    labels = _scored(model, [way for pair in pairs for way in (pair, pair[::-1])])
    return {pair: _meaning(labels[pair], labels[pair[::-1]]) for pair in pairs}


def _meaning(forward: dict[str, float], backward: dict[str, float]) -> float:
    return (
        _SAME * min(forward["entailment"], backward["entailment"])
        + _TRUE * forward["entailment"]
        + _COMPATIBLE * (1 - max(forward["contradiction"], backward["contradiction"]))
    )


def _fluency(old: str, new: str, surprisals: dict[str, float]) -> float:
    # A plain sum would favour leaving words out, and a mean per word would favour padding.
    lengths = math.sqrt(len(old.split()) / len(new.split()))
    return math.exp(-max(0, surprisals[new] * lengths - surprisals[old]) / _NATS_PER_DISCOUNT)
