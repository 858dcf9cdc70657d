"""Score the answers of every size."""

import pandas as pd

from pipeline import paths, schemas
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.report.guard_figures import guard_figures
from pipeline.tables import read_table, write_json


def main(params: Params) -> None:
    sizes = sorted(set(required(params.guard, "guard").sizes))
    trials = pd.concat(read_table(paths.guard_trials(size), schemas.GUARD_TRIALS) for size in sizes)
    write_json(guard_figures(trials, params.score.confidence), paths.metrics("guard"))
