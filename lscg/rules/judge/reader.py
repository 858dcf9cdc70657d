"""The first layers of a language model, and their states at the end of each question."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import torch
import transformers
from torch import Tensor

from lscg.llm.embedded.attention import use_grouped_attention
from lscg.llm.embedded.int8 import quantise
from lscg.llm.embedded.precision import WEIGHT_BITS, Precision, fastest_precision
from lscg.llm.embedded.prefix_cache import PrefixCache
from lscg.pretrained import best_device, load, use_onednn
from lscg.rules.judge.prompt import PLACES, Prompt

# Enough to fill the model's passes, and few enough that their keys and values stay small.
_QUESTIONS_PER_STEP = 24

Sequences = Sequence[tuple[int, ...]]
"""One question's, as `Prompt.sequences` gives them."""


class Reader:
    """Loads no layer past the last of `layers`, which count from 1."""

    def __init__(
        self, model: str, layers: Sequence[int], precision: Precision | None = None
    ) -> None:
        self.model_name, self.layers = model, tuple(layers)
        self._config = load(transformers.AutoConfig, model)
        self.precision = precision or fastest_precision(self._config)
        self._config.num_hidden_layers = max(layers)
        tokenizer = load(transformers.AutoTokenizer, model, split_special_tokens=True)
        self.prompt = Prompt(
            lambda text: tokenizer.encode(text, add_special_tokens=False, verbose=False)
        )

    def states(self, questions: Sequence[Sequences]) -> Iterator[Tensor]:
        """For each question, a state by layer and place. Keep those of one text together."""
        for start in range(0, len(questions), _QUESTIONS_PER_STEP):
            step = questions[start : start + _QUESTIONS_PER_STEP]
            rows = self._cache.next_scores([own for question in step for own in question])
            yield from rows.view(len(step), PLACES, len(self.layers), -1).transpose(1, 2)

    @cached_property
    def _cache(self) -> PrefixCache:
        verbosity = transformers.logging.get_verbosity()
        # It would list every weight of the later layers as left over.
        transformers.logging.set_verbosity_error()
        try:
            dtype = torch.float32 if self.precision is Precision.FLOAT32 else "auto"
            model = load(transformers.AutoModel, self.model_name, config=self._config, dtype=dtype)
        finally:
            transformers.logging.set_verbosity(verbosity)
        if self.precision in WEIGHT_BITS:
            quantise(model, WEIGHT_BITS[self.precision])
        use_onednn(model.to(best_device()))
        if best_device().type == "cpu":
            use_grouped_attention(model)
        return PrefixCache(model.eval(), read=self._read)

    def _read(self, model: Any, wanted: Tensor, **inputs: Any) -> Tensor:
        states: list[Tensor] = []
        hooks = [
            model.layers[layer - 1].register_forward_hook(
                lambda _, __, output: states.append(output[0, wanted])
            )
            for layer in self.layers
        ]
        try:
            model(**inputs)
        finally:
            for hook in hooks:
                hook.remove()
        return torch.cat(states, dim=1)
