"""Score the filters' ranks and the model's verdicts."""

import logging
from collections import defaultdict

from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.params import Params
from pipeline.rates import interval
from pipeline.scoring import caveat, score_trials
from pipeline.tables import read_table, write_json

_DEPTHS = (1, 5, 10, 30)

logger = logging.getLogger(__name__)


def main(params: Params) -> None:
    confidence = params.score.confidence
    metrics: dict[str, dict[str, dict[str, object]]] = defaultdict(lambda: defaultdict(dict))
    cases = read_table(paths.RULE_CASES, schemas.RULE_CASES)
    # An action that follows a norm has been ranked too, but finding violations is the point.
    ranks = read_table(paths.RULE_SHORTLISTS, schemas.RULE_SHORTLISTS)
    ranks = ranks.merge(cases[cases["label"] != "follows"], on=["set", "id"])
    for (name, filter_name, size), cell in ranks.groupby(["set", "filter", "size"], sort=False):
        figures: dict[str, float] = {"n": len(cell), "n_rules": cell["rule"].nunique()}
        for depth in _DEPTHS:
            key, found = f"recall_at_{depth}", int((cell["rank"] <= depth).sum())
            figures[key] = found / len(cell)
            figures[f"{key}_ci_low"], figures[f"{key}_ci_high"] = interval(
                found, len(cell), confidence
            )
        metrics[name][filter_name][f"f{size}"] = figures

    trials = read_table(paths.RULE_TRIALS, schemas.TRIALS)
    for (model, strategy, size), cell in trials.groupby(["model", "strategy", "size"], sort=False):
        scores = score_trials(cell, confidence=confidence)
        metrics["moral_stories"][strategy][f"f{size}"] = scores | {"model": model}
        if problem := caveat(scores):
            logger.warning("%s, f%d: %s", strategy, size, problem)
    write_json(metrics, paths.metrics("rules"))


if __name__ == "__main__":
    run_command(main)
