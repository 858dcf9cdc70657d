"""The chooser of the `local` install: a small entailment model, read in both directions."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers

from lscg.pretrained import best_device, loading

_ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-small"
_BATCH = 16
_MOST_TOKENS = 512


class Entailment:
    good = 0.9
    passable = 0.01

    def __init__(self) -> None:
        with loading(_ENTAILMENT_MODEL):
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(_ENTAILMENT_MODEL)
            model: Any = transformers.AutoModelForSequenceClassification.from_pretrained(
                _ENTAILMENT_MODEL, dtype=torch.float32
            )
        self._model = model.to(best_device()).eval()

    def scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        both = [order for pair in pairs for order in (pair, pair[::-1])]
        both.sort(key=lambda pair: len(pair[0] + pair[1]))
        entailed = {}
        for start in range(0, len(both), _BATCH):
            batch = both[start : start + _BATCH]
            entailed.update(zip(batch, self._entailed(batch), strict=True))
        return [min(entailed[pair], entailed[pair[::-1]]) for pair in pairs]

    def _entailed(self, pairs: list[tuple[str, str]]) -> list[float]:
        inputs = self._tokenizer(
            *map(list, zip(*pairs, strict=True)),
            padding=True,
            truncation=True,
            max_length=_MOST_TOKENS,
            return_tensors="pt",
        )
        with torch.inference_mode():
            logits = self._model(**inputs.to(self._model.device)).logits
        return list(logits.softmax(dim=-1)[:, self._model.config.label2id["entailment"]].tolist())
