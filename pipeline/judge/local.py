"""The default run's judge as one function, with no store and no params.yaml: for benchmarks."""

from collections.abc import Sequence

from pipeline.judge.entailment import EntailmentMetric
from pipeline.judge.metric import Pair, judge_pairs
from pipeline.judge.nli import NliEngine


def meaning_scores(pairs: Sequence[Pair], model: str = "facebook/bart-large-mnli") -> list[float]:
    """A score for each (source, rewrite), 0 for a failure. metrics/judge.json has the threshold."""
    verdicts = judge_pairs(EntailmentMetric(NliEngine(model)), pairs)
    return [verdict.score or 0.0 for verdict in verdicts]
