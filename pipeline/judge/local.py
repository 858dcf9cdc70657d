"""The default run's judge as one function, with no store and no params.yaml: for benchmarks."""

from collections.abc import Sequence

from pipeline.judge.entailment import EntailmentMetric
from pipeline.judge.metric import Pair, judge_pairs
from pipeline.judge.scorers import NliEngine, SurprisalEngine


def meaning_scores(
    pairs: Sequence[Pair],
    model: str = "facebook/bart-large-mnli",
    fluency_model: str = "openai-community/gpt2",
) -> list[float]:
    """A score for each (source, rewrite), and 0 where the judge failed.

    metrics/judge.json has the threshold, which is near 0.6.
    """
    metric = EntailmentMetric(NliEngine(model), SurprisalEngine(fluency_model))
    return [verdict.score or 0.0 for verdict in judge_pairs(metric, pairs)]
