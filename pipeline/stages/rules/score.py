"""Score the filters' ranks and the model's verdicts."""

from collections import defaultdict

from pipeline import paths, schemas
from pipeline.params import Params
from pipeline.rules.recall import score_ranks
from pipeline.tables import read_table, write_json
from pipeline.tasks import rule_violations
from pipeline.tasks.rule_violations import SET


def main(params: Params) -> None:
    confidence = params.score.confidence
    metrics: dict[str, dict[str, dict[str, object]]] = defaultdict(lambda: defaultdict(dict))
    cases = read_table(paths.RULE_CASES, schemas.RULE_CASES)
    # An action that follows a norm has been ranked too, but finding violations is the point.
    ranks = read_table(paths.RULE_SHORTLISTS, schemas.RULE_SHORTLISTS)
    ranks = ranks.merge(cases[cases["label"] != "follows"], on=["set", "id"])
    for (name, filter_name, size), cell in ranks.groupby(["set", "filter", "size"], sort=False):
        metrics[name][filter_name][f"f{size}"] = score_ranks(cell, confidence=confidence)

    grid = rule_violations.grid(params)
    for model, strategies in grid.score(grid.stored_rows(), confidence).items():
        for strategy, sizes in strategies.items():
            metrics[SET][strategy] = {size: own | {"model": model} for size, own in sizes.items()}
    write_json(metrics, paths.metrics("rules"))
