"""Join the figures of the chat models' parts, and make the paired tests across them."""

from typing import Any

import pandas as pd

from pipeline import paths, schemas
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.report.paired import study_tests
from pipeline.report.results import read_metrics
from pipeline.tables import read_table, write_json


def main(params: Params) -> None:
    parts = required(params.chat_models, "chat_models").every_part
    metrics: dict[str, dict[str, dict[str, Any]]] = {}
    for name in parts:
        for model, strategies in read_metrics(paths.metrics(f"chat_models/{name}")).items():
            for strategy, sizes in strategies.items():
                metrics.setdefault(model, {}).setdefault(strategy, {}).update(sizes)
    write_json(metrics, paths.metrics("chat_models"))
    tables = [read_table(paths.chat_outcomes(name), schemas.OUTCOMES) for name in parts]
    write_json(study_tests(pd.concat(tables, ignore_index=True)), paths.metrics("chat_tests"))
