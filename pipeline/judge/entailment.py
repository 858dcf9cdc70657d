"""The local judge: two sentences mean the same if each follows from the other."""

import json
from typing import Any

from deepeval.metrics import BaseMetric
from deepeval.test_case import LLMTestCase

from lscg.llm.protocol import TOO_LONG, Engine, Request
from pipeline.judge.metric import Replies, VerdictError


class EntailmentMetric(BaseMetric):
    """Compares a case's `input` with its `actual_output`. `engine` answers as `NliEngine` does."""

    def __init__(self, engine: Engine, *, threshold: float = 0.5) -> None:
        self.replies = Replies(engine)
        self.threshold = threshold

    def requests_for(self, test_case: LLMTestCase) -> list[Request]:
        texts = [test_case.input, test_case.actual_output or ""]
        return [Request(json.dumps(order), 0, 1) for order in (texts, texts[::-1])]

    def measure(self, test_case: LLMTestCase, *args: Any, **kwargs: Any) -> float:
        replies = self.replies.to(self.requests_for(test_case))
        if any(reply.finish_reason == TOO_LONG for reply in replies):
            raise VerdictError("the two texts are too long for the judge")
        forward, backward = (float(json.loads(reply.text)["entailment"]) for reply in replies)
        if not (0 <= forward <= 1 and 0 <= backward <= 1):
            raise VerdictError(f"{forward} and {backward} are not both probabilities")
        self.score = min(forward, backward)
        self.reason = f"entailment {forward:.3f} from the source, {backward:.3f} from the rewrite"
        self.success = self.is_successful()
        return self.score

    async def a_measure(self, test_case: LLMTestCase, *args: Any, **kwargs: Any) -> float:
        return self.measure(test_case)

    @property
    def __name__(self) -> str:
        return "Two-way entailment"
