"""The local judge's two models in the shape of engines, so that the store can keep their answers.

Prompts and replies are JSON.
"""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from lscg.llm.protocol import STOP, TOO_LONG, Reply, Request
from lscg.llm.scoring_models import EntailmentModel, ScoringModel, SurprisalModel


class ScoringEngine:
    def __init__(self, model: ScoringModel[Any], encode: Callable[[Any], Any]) -> None:
        self._model, self._encode = model, encode
        limit = model.tokenizer.model_max_length
        self.context_window = min(limit, getattr(model.config, "max_position_embeddings", limit))

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        encoded = [self._encode(json.loads(request.prompt)) for request in requests]
        lengths = [len(one["input_ids"]) for one in encoded]
        order = sorted(range(len(requests)), key=lengths.__getitem__)
        scores = self._model.scores([encoded[at] for at in order if self._fits(lengths[at])])
        for at in order:
            started = time.perf_counter()
            if self._fits(lengths[at]):
                text = json.dumps(next(scores))
                yield at, Reply(text, STOP, lengths[at], 1, time.perf_counter() - started)
            else:
                yield at, Reply("", TOO_LONG, lengths[at], 0, 0.0)

    def _fits(self, tokens: int) -> bool:
        return bool(tokens <= self.context_window)


def nli_engine(name: str, revision: str | None = None) -> ScoringEngine:
    model = EntailmentModel(name, revision)
    return ScoringEngine(model, lambda pair: model.encode(*pair))


def surprisal_engine(name: str) -> ScoringEngine:
    model = SurprisalModel(name)
    start = model.tokenizer.bos_token_id
    start = model.tokenizer.eos_token_id if start is None else start

    def encode(text: str) -> dict[str, list[int]]:
        return {"input_ids": [start, *model.encode(text, add_special_tokens=False)["input_ids"]]}

    return ScoringEngine(model, encode)
