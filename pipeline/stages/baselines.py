"""Score the checkers that need no language model, on every test sentence at every size."""

from collections import defaultdict

import pandas as pd

from pipeline import paths, schemas
from pipeline.filters.baselines import baseline_verdicts
from pipeline.params import Params
from pipeline.rates import score_verdicts
from pipeline.tables import read_table, write_json, write_table


def main(params: Params) -> None:
    shortlists = {
        name: read_table(paths.shortlists(name), schemas.SHORTLISTS) for name in params.filter_names
    }
    verdicts = pd.concat(
        baseline_verdicts(
            read_table(paths.pool(size), schemas.POOL),
            {name: rows[rows["size"] == size] for name, rows in shortlists.items()},
        )
        for size in sorted(params.pools.sizes)
    )
    write_table(verdicts.reset_index(drop=True), paths.BASELINES, schemas.BASELINES)
    metrics: dict[str, dict[str, object]] = defaultdict(dict)
    for (name, size), cell in verdicts.groupby(["strategy", "size"], sort=False):
        metrics[name][f"f{size}"] = score_verdicts(
            cell["invalid"], cell["verdict"], confidence=params.score.confidence
        )
    write_json(metrics, paths.metrics("baselines"))
