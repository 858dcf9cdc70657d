"""Score the filters' ranks and the model's verdicts."""

import logging
from collections import defaultdict

from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.params import Params
from pipeline.rules.recall import score_ranks
from pipeline.scoring import caveat, score_trials
from pipeline.tables import read_table, write_json

logger = logging.getLogger(__name__)


def main(params: Params) -> None:
    confidence = params.score.confidence
    metrics: dict[str, dict[str, dict[str, object]]] = defaultdict(lambda: defaultdict(dict))
    cases = read_table(paths.RULE_CASES, schemas.RULE_CASES)
    # An action that follows a norm has been ranked too, but finding violations is the point.
    ranks = read_table(paths.RULE_SHORTLISTS, schemas.RULE_SHORTLISTS)
    ranks = ranks.merge(cases[cases["label"] != "follows"], on=["set", "id"])
    for (name, filter_name, size), cell in ranks.groupby(["set", "filter", "size"], sort=False):
        metrics[name][filter_name][f"f{size}"] = score_ranks(cell, confidence=confidence)

    trials = read_table(paths.RULE_TRIALS, schemas.TRIALS)
    for (model, strategy, size), cell in trials.groupby(["model", "strategy", "size"], sort=False):
        scores = score_trials(cell, confidence=confidence)
        metrics["moral_stories"][strategy][f"f{size}"] = scores | {"model": model}
        if problem := caveat(scores):
            logger.warning("%s, f%d: %s", strategy, size, problem)
    write_json(metrics, paths.metrics("rules"))


if __name__ == "__main__":
    run_command(main)
