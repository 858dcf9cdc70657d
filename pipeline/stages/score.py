"""Score the stored Word Checker replies."""

import logging
from collections import defaultdict

from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.params import Params
from pipeline.scoring import caveat, score_trials
from pipeline.tables import read_table, write_json

logger = logging.getLogger(__name__)


def main(params: Params) -> None:
    trials = read_table(paths.TRIALS, schemas.TRIALS)
    metrics: dict[str, dict[str, dict[str, object]]] = defaultdict(lambda: defaultdict(dict))
    for (model, strategy, size), cell in trials.groupby(["model", "strategy", "size"], sort=False):
        scores = score_trials(cell, confidence=params.score.confidence)
        metrics[model][strategy][f"f{size}"] = scores
        if problem := caveat(scores):
            logger.warning("%s, %s, f%d: %s", model, strategy, size, problem)
    write_json(metrics, paths.metrics("word_checker"))


if __name__ == "__main__":
    run_command(main)
