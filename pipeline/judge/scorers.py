"""The local judge's two models in the shape of engines, so that the store can keep their answers.

Prompts and replies are JSON.
"""

import json
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import torch
import transformers
from torch.nn.functional import cross_entropy

from lscg.errors import LscgError
from lscg.llm.protocol import STOP, TOO_LONG, Reply, Request
from lscg.onednn import use_onednn
from lscg.pretrained import best_device, loading, scoring_dtype

_BATCH = 16
# Split, so that "</s>" in a text stays text.
_AS_TEXT = {"split_special_tokens": True, "verbose": False}


class _Scorer(ABC):
    _auto_class: Any

    def __init__(self, model: str, *, revision: str | None = None) -> None:
        self._name = model
        self._revision = revision
        self._config = self._load(transformers.AutoConfig)
        self._tokenizer = self._load(transformers.AutoTokenizer)
        self._tokenizer.pad_token = self._tokenizer.pad_token or self._tokenizer.eos_token
        self._check()

    @abstractmethod
    def _check(self) -> None: ...

    @abstractmethod
    def _encode(self, prompt: Any) -> Any: ...

    @abstractmethod
    def _answers(self, inputs: Any, logits: torch.Tensor) -> list[object]: ...

    @property
    def context_window(self) -> int:
        limit = self._tokenizer.model_max_length
        return int(min(limit, getattr(self._config, "max_position_embeddings", limit)))

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        fitting = {}
        for position, request in enumerate(requests):
            encoded = self._encode(json.loads(request.prompt))
            if (length := len(encoded["input_ids"])) > self.context_window:
                yield position, Reply("", TOO_LONG, length, 0, 0.0)
            else:
                fitting[position] = encoded
        # Batches of like length spend little on padding.
        order = sorted(fitting, key=lambda position: len(fitting[position]["input_ids"]))
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            yield from zip(batch, self._run([fitting[at] for at in batch]), strict=True)

    def _load(self, auto_class: Any, **options: Any) -> Any:
        with loading(self._name):
            return auto_class.from_pretrained(self._name, revision=self._revision, **options)

    @cached_property
    def _model(self) -> Any:
        model = self._load(self._auto_class, dtype=scoring_dtype()).to(best_device()).eval()
        use_onednn(model)
        return model

    def _run(self, batch: list[Any]) -> list[Reply]:
        model, started = self._model, time.perf_counter()
        inputs = self._tokenizer.pad(batch, padding_side="right", return_tensors="pt")
        with torch.inference_mode():
            answers = self._answers(inputs, model(**inputs.to(model.device)).logits)
        latency_s = time.perf_counter() - started
        return [
            Reply(json.dumps(answer), STOP, len(encoded["input_ids"]), 1, latency_s)
            for answer, encoded in zip(answers, batch, strict=True)
        ]


class NliEngine(_Scorer):
    """From a premise and a hypothesis to each label's probability."""

    _auto_class = transformers.AutoModelForSequenceClassification

    def _check(self) -> None:
        self._labels = [label.lower() for _, label in sorted(self._config.id2label.items())]
        if "entailment" not in self._labels:
            raise LscgError(f"{self._name} is not an entailment model: it labels {self._labels}")

    def _encode(self, prompt: Any) -> Any:
        return self._tokenizer(*prompt, **_AS_TEXT)

    def _answers(self, inputs: Any, logits: torch.Tensor) -> list[object]:
        rows = logits.double().softmax(dim=-1).tolist()
        return [dict(zip(self._labels, row, strict=True)) for row in rows]


class SurprisalEngine(_Scorer):
    """From a text to its negative log-probability, in nats."""

    _auto_class = transformers.AutoModelForCausalLM

    def _check(self) -> None:
        # transformers would load a BERT too, with a head that sees the word it is to predict.
        kinds = self._config.architectures or []
        if not any(kind.endswith(("ForCausalLM", "LMHeadModel")) for kind in kinds):
            raise LscgError(f"{self._name} is not a causal language model")

    def _encode(self, prompt: Any) -> Any:
        tokens = self._tokenizer(prompt, add_special_tokens=False, **_AS_TEXT)["input_ids"]
        start = self._tokenizer.bos_token_id
        return {"input_ids": [self._tokenizer.eos_token_id if start is None else start, *tokens]}

    def _answers(self, inputs: Any, logits: torch.Tensor) -> list[object]:
        lengths = inputs["attention_mask"].sum(dim=1).tolist()
        return [
            cross_entropy(row[: length - 1].float(), tokens[1:length], reduction="sum").item()
            for row, tokens, length in zip(logits, inputs["input_ids"], lengths, strict=True)
        ]
