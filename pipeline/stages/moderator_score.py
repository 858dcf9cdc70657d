"""Score the judged rewrites."""

import logging
from collections import defaultdict

from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.moderator.scoring import caveats, score_rewrites
from pipeline.moderator.threshold import read_threshold
from pipeline.params import Params
from pipeline.tables import read_table, write_json

logger = logging.getLogger(__name__)


def main(params: Params) -> None:
    judged, threshold = read_table(paths.JUDGED, schemas.JUDGED), read_threshold()
    metrics: dict[str, dict[str, dict[str, object]]] = defaultdict(lambda: defaultdict(dict))
    for (model, strategy, size), cell in judged.groupby(["model", "strategy", "size"], sort=False):
        scores = score_rewrites(cell, threshold=threshold, confidence=params.score.confidence)
        metrics[model][strategy][f"f{size}"] = scores
        for problem in caveats(scores):
            logger.warning("%s, %s, f%d: %s", model, strategy, size, problem)
    write_json(metrics, paths.metrics("moderator"))


if __name__ == "__main__":
    run_command(main)
