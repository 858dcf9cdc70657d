"""The `local` install's score for a candidate: its meaning, its fluency, and how little it edits.

The pipeline's judge uses other models, so that no rewrite is chosen by the model that marks it.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
import transformers

from lscg.onednn import use_onednn
from lscg.pretrained import best_device, loading, scoring_dtype
from lscg.rewrite.meaning import repeated_words

Item = TypeVar("Item", str, tuple[str, str])
Value = TypeVar("Value")

_ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-base"
_FLUENCY_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODELS = (_ENTAILMENT_MODEL, _FLUENCY_MODEL)
_BATCH = 16
_MOST_TOKENS = 512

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

    def __init__(self) -> None:
        self._entailment = _Model(
            _ENTAILMENT_MODEL, transformers.AutoModelForSequenceClassification
        )
        self._fluency = _Model(_FLUENCY_MODEL, transformers.AutoModelForCausalLM)

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        labels = _batched(self._labels, [order for pair in pairs for order in (pair, pair[::-1])])
        surprisals = _batched(self._surprisals, [text for pair in pairs for text in pair])
        return [
            _meaning(labels[old, new], labels[new, old])
            * _fluency(old, new, surprisals)
            * _PER_REPEATED_WORD ** repeated_words(old, new)
            for old, new in pairs
        ]

    def _labels(self, pairs: list[tuple[str, str]]) -> list[dict[str, float]]:
        _, logits = self._entailment.run([a for a, _ in pairs], [b for _, b in pairs])
        names = self._entailment.model.config.id2label
        return [{names[at]: p for at, p in enumerate(row)} for row in logits.softmax(-1).tolist()]

    def _surprisals(self, texts: list[str]) -> list[float]:
        # The line break gives the first word something to follow.
        inputs, logits = self._fluency.run([f"\n{text}" for text in texts])
        each = torch.nn.functional.cross_entropy(
            logits[:, :-1].flatten(0, 1), inputs["input_ids"][:, 1:].flatten(), reduction="none"
        )
        return list((each.view(len(texts), -1) * inputs["attention_mask"][:, 1:]).sum(1).tolist())


class _Model:
    def __init__(self, name: str, auto_class: Any) -> None:
        with loading(name):
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, padding_side="right")
            model = auto_class.from_pretrained(name, dtype=scoring_dtype())
        self.model = model.to(best_device()).eval()
        use_onednn(self.model)

    def run(self, *texts: list[str]) -> tuple[Any, torch.Tensor]:
        inputs = self._tokenizer(
            *texts,
            padding=True,
            truncation=True,
            max_length=_MOST_TOKENS,
            split_special_tokens=True,
            return_tensors="pt",
        ).to(self.model.device)
        with torch.inference_mode():
            return inputs, self.model(**inputs).logits.float()


def _batched(run: Callable[[list[Item]], list[Value]], items: list[Item]) -> dict[Item, Value]:
    """Batches of like length spend little on padding."""
    ordered = sorted(dict.fromkeys(items), key=lambda item: len("".join(item)))
    batches = (ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH))
    return dict(zip(ordered, (value for batch in batches for value in run(batch)), strict=True))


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
