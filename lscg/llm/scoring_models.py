"""Small models that score a text and write none: entailment and surprisal."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

import torch
import transformers
from torch.nn.functional import cross_entropy

from lscg.errors import LscgError
from lscg.pretrained import best_device, load, scoring_dtype, use_onednn

Score = TypeVar("Score")

_BATCH = 16


class ScoringModel(ABC, Generic[Score]):
    """The weights load on first use."""

    _auto_class: Any

    def __init__(self, name: str, revision: str | None = None) -> None:
        self._name, self._revision = name, revision
        self.config = load(transformers.AutoConfig, name, revision=revision)
        self.tokenizer = load(transformers.AutoTokenizer, name, revision=revision)
        self.tokenizer.pad_token = self.tokenizer.pad_token or self.tokenizer.eos_token

    @cached_property
    def weights(self) -> Any:
        model = load(self._auto_class, self._name, revision=self._revision, dtype=scoring_dtype())
        use_onednn(model.to(best_device()))
        return model.eval()

    def encode(self, *texts: str, **options: Any) -> Any:
        # Split, so that "</s>" in a text stays text.
        return self.tokenizer(*texts, split_special_tokens=True, verbose=False, **options)

    def scores(self, encoded: Sequence[Any]) -> Iterator[Score]:
        """A score for each input. Inputs in order of length spend little on padding."""
        for start in range(0, len(encoded), _BATCH):
            batch = encoded[start : start + _BATCH]
            inputs = self.tokenizer.pad(batch, padding_side="right", return_tensors="pt")
            with torch.inference_mode():
                scores = self._read(inputs, self.weights(**inputs.to(self.weights.device)).logits)
            yield from scores

    @abstractmethod
    def _read(self, inputs: Any, logits: torch.Tensor) -> list[Score]: ...


class EntailmentModel(ScoringModel[dict[str, float]]):
    """From a premise and a hypothesis to each label's probability."""

    _auto_class = transformers.AutoModelForSequenceClassification

    def __init__(self, name: str, revision: str | None = None) -> None:
        super().__init__(name, revision)
        self._labels = [label.lower() for _, label in sorted(self.config.id2label.items())]
        if "entailment" not in self._labels:
            raise LscgError(f"{name} is not an entailment model: it labels {self._labels}")

    def _read(self, inputs: Any, logits: torch.Tensor) -> list[dict[str, float]]:
        rows = logits.double().softmax(dim=-1).tolist()
        return [dict(zip(self._labels, row, strict=True)) for row in rows]


class SurprisalModel(ScoringModel[float]):
    """From a text to the negative log-probability of all but its first token, in nats."""

    _auto_class = transformers.AutoModelForCausalLM

    def __init__(self, name: str, revision: str | None = None) -> None:
        super().__init__(name, revision)
        # transformers would load a BERT too, with a head that sees the word it is to predict.
        kinds = self.config.architectures or []
        if not any(kind.endswith(("ForCausalLM", "LMHeadModel")) for kind in kinds):
            raise LscgError(f"{name} is not a causal language model")

    def _read(self, inputs: Any, logits: torch.Tensor) -> list[float]:
        lengths = inputs["attention_mask"].sum(dim=1).tolist()
        return [
            cross_entropy(row[: length - 1].float(), tokens[1:length], reduction="sum").item()
            for row, tokens, length in zip(logits, inputs["input_ids"], lengths, strict=True)
        ]
