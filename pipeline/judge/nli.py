"""A natural language inference model in the shape of an engine, so that the store can keep it."""

import json
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import torch
import transformers

from lscg.errors import LscgError
from lscg.llm.protocol import STOP, TOO_LONG, Reply, Request
from lscg.pretrained import best_device, loading

_BATCH = 16


class NliEngine:
    """A prompt is a premise and a hypothesis; the reply is each label's probability. Both JSON."""

    def __init__(self, model: str, *, revision: str | None = None) -> None:
        self._name = model
        self._revision = revision
        self._config = self._load(transformers.AutoConfig)
        self._labels = [label.lower() for _, label in sorted(self._config.id2label.items())]
        if "entailment" not in self._labels:
            raise LscgError(f"{model} is not an entailment model: its labels are {self._labels}")
        self._tokenizer = self._load(transformers.AutoTokenizer)

    @property
    def context_window(self) -> int:
        limit = self._tokenizer.model_max_length
        return int(min(limit, getattr(self._config, "max_position_embeddings", limit)))

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        fitting = {}
        for position, request in enumerate(requests):
            # Split, so that "</s>" in a text stays text.
            encoded = self._tokenizer(
                *json.loads(request.prompt), split_special_tokens=True, verbose=False
            )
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
        device = best_device()
        # Without native support, a CPU is slower at half precision.
        half = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
        model = self._load(
            transformers.AutoModelForSequenceClassification,
            dtype=torch.bfloat16 if half else torch.float32,
        )
        return model.to(device).eval()

    def _run(self, batch: list[Any]) -> list[Reply]:
        model, started = self._model, time.perf_counter()
        with torch.inference_mode():
            logits = model(
                **self._tokenizer.pad(batch, return_tensors="pt").to(model.device)
            ).logits
        latency_s = time.perf_counter() - started
        answers = (
            json.dumps(dict(zip(self._labels, row, strict=True)))
            for row in logits.double().softmax(dim=-1).tolist()
        )
        return [
            Reply(answer, STOP, len(encoded["input_ids"]), 1, latency_s)
            for answer, encoded in zip(answers, batch, strict=True)
        ]
