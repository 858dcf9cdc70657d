"""The local judge: each sentence follows from the other, and the rewrite reads as naturally."""

import json
import math
from collections.abc import Sequence
from typing import Any

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase

from lscg.llm.protocol import TOO_LONG, Engine, Request
from pipeline.judge.metric import Replies, VerdictError

# Chosen on the tuning half of Swords. A harsher discount ranks a little better there, but takes
# the threshold below 0.5, where a pair that is more likely not entailed could pass.
_NATS_PER_DISCOUNT = 20


class EntailmentMetric(BaseMetric):  # type: ignore[no-untyped-call]
    """Compares a case's `input` with its `actual_output`, by the engines in `scorers`."""

    def __init__(self, nli: Engine, surprisal: Engine | None, *, threshold: float = 0.5) -> None:
        self._nli = Replies(nli)
        self._surprisal = Replies(surprisal) if surprisal else None
        self.threshold = threshold

    def prefetch(self, test_cases: Sequence[LLMTestCase]) -> None:
        pairs = [_texts(case) for case in test_cases]
        if self._surprisal:
            self._surprisal.to([_request(text) for pair in pairs for text in pair])
        self._nli.to([_request(order) for pair in pairs for order in (pair, pair[::-1])])

    def measure(self, test_case: LLMTestCase, *args: Any, **kwargs: Any) -> float:
        pair = _texts(test_case)
        forward, backward = (one["entailment"] for one in _ask(self._nli, pair, pair[::-1]))
        loss = self._fluency_loss(*pair)
        if not all(map(math.isfinite, (forward, backward, loss))):
            raise VerdictError("the judge's model gave something that is not a number")
        # Entailment models overlook a synonym of the wrong sense, which reads oddly in its place.
        self.score = float(min(forward, backward)) * math.exp(-max(0, loss) / _NATS_PER_DISCOUNT)
        self.reason = (
            f"entailment {forward:.3f} from the source and {backward:.3f} from the rewrite; "
            f"fluency lost {max(0, loss):.1f} nats"
        )
        self.success = self.is_successful()
        return self.score

    async def a_measure(self, test_case: LLMTestCase, *args: Any, **kwargs: Any) -> float:
        return self.measure(test_case)

    @property
    def __name__(self) -> str:
        return "Two-way entailment"

    def _fluency_loss(self, source: str, rewrite: str) -> float:
        if self._surprisal is None:
            return 0
        before, after = _ask(self._surprisal, source, rewrite)
        # More words always cost more, and a longer paraphrase is no worse for that.
        shortened = min(1, len(source.split()) / max(1, len(rewrite.split())))
        return float(after * shortened - before)


def _texts(test_case: LLMTestCase) -> tuple[str, str]:
    return test_case.input, test_case.actual_output or ""


def _request(prompt: object) -> Request:
    return Request(json.dumps(prompt), 0, 1)


def _ask(replies: Replies, *prompts: object) -> list[Any]:
    answers = replies.to([_request(prompt) for prompt in prompts])
    if any(answer.finish_reason == TOO_LONG for answer in answers):
        raise VerdictError("the two texts are too long for the judge")
    return [json.loads(answer.text) for answer in answers]
