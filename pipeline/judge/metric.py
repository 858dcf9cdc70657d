"""What the judges share: deepeval metrics whose calls are made in one batch."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from deepeval.test_case import LLMTestCase

from lscg.llm.protocol import Engine, Reply, Request

Pair = tuple[str, str]
"""A source and its rewrite."""


class Verdict(NamedTuple):
    score: float | None
    """From 0 to 1, or None where the judge failed."""
    reason: str


class VerdictError(Exception):
    """The judge answered, but gave no score that can be used."""


class Replies:
    """Keeps an engine's replies, since deepeval measures one case at a time and engines batch."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._known: dict[Request, Reply] = {}

    def to(self, requests: Sequence[Request]) -> list[Reply]:
        if new := [request for request in dict.fromkeys(requests) if request not in self._known]:
            self._known |= {new[position]: reply for position, reply in self._engine.generate(new)}
        return [self._known[request] for request in requests]


class MeaningMetric(Protocol):
    reason: str | None

    def prefetch(self, test_cases: Sequence[LLMTestCase]) -> None:
        """Make at once every call that measuring these cases will need."""

    def measure(self, test_case: LLMTestCase) -> float: ...


def judge_pairs(metric: MeaningMetric, pairs: Sequence[Pair]) -> list[Verdict]:
    """One verdict per pair. The engine's own errors are raised: they are no verdicts."""
    # deepeval refuses an empty output.
    cases = {pair: _case(*pair) for pair in pairs if pair[1].strip()}
    metric.prefetch(list(cases.values()))
    verdicts = {pair: _verdict(metric, case) for pair, case in cases.items()}
    return [verdicts.get(pair, Verdict(0.0, "the rewrite is empty")) for pair in pairs]


def _case(source: str, rewrite: str) -> LLMTestCase:
    # deepeval would take this marker in a text for the placeholder of an image.
    source, rewrite = (text.replace("[DEEPEVAL:", "[DEEPEVAL :") for text in (source, rewrite))
    return LLMTestCase(input=source, actual_output=rewrite)


def _verdict(metric: MeaningMetric, case: LLMTestCase) -> Verdict:
    try:
        return Verdict(metric.measure(case), metric.reason or "")
    except VerdictError as error:
        return Verdict(None, str(error))
