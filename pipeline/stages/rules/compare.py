"""Put the judges' figures side by side, set by set, and the filter's after them."""

from collections import defaultdict

from pipeline import paths
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.report.results import read_metrics
from pipeline.tables import write_json


def main(params: Params) -> None:
    metrics: dict[str, dict[str, object]] = defaultdict(dict)
    for judge in required(params.rule_judge, "rule_judge").judges:
        # Each judge takes long, so those that are done can be compared before the rest.
        measured = read_metrics(paths.metrics(f"rule_judge/judges/{judge}"), optional=True)
        for name, figures in measured.items():
            metrics[name][judge] = figures
    for name, filters in read_metrics(paths.metrics("rule_judge/filter")).items():
        metrics[f"{name}_shortlist"] = filters
    write_json(metrics, paths.metrics("rule_judge"))
