"""The default run's judge as one function, with no store and no params.yaml."""

from collections.abc import Sequence

from lscg.errors import LscgError
from pipeline.judge.entailment import EntailmentMetric
from pipeline.judge.metric import Pair, judge_pairs
from pipeline.judge.scorers import nli_engine, surprisal_engine

MODEL = "facebook/bart-large-mnli"
FLUENCY_MODEL = "openai-community/gpt2"


def meaning_scores(pairs: Sequence[Pair]) -> list[float]:
    """A score for each (source, rewrite). metrics/judge.json has the threshold."""
    metric = EntailmentMetric(nli_engine(MODEL), surprisal_engine(FLUENCY_MODEL))
    scores = []
    for verdict in judge_pairs(metric, pairs):
        if verdict.score is None:
            raise LscgError(f"the judge gave no verdict: {verdict.reason}")
        scores.append(verdict.score)
    return scores
