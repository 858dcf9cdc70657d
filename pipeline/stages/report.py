"""Write the report, its headline chart, and the points of `dvc plots show`."""

from functools import partial

import pandas as pd

from pipeline import paths, schemas
from pipeline.params import Params
from pipeline.report import charts
from pipeline.report.outcomes import failures_of, wrong
from pipeline.report.page import render_page
from pipeline.report.paired import paired_tests
from pipeline.report.results import Figures, answered, read_metrics
from pipeline.store.exports import exchanges_in
from pipeline.tables import read_table, write_plot
from pipeline.tasks import verdicts

_METRICS = ("data", "filters", "late_unseen", "baselines", "word_checker", "judge", "moderator")
_STUDIES = ["studies", "ablation", "search", "unchecked", "extraction", "rules"]
_STUDIES += ["small_models", "chat_models", "chat_tests", "chat_moderator", "rule_judge", "guard"]


def main(params: Params) -> None:
    metrics = {
        name: read_metrics(paths.metrics(name), optional=name in _STUDIES)
        for name in (*_METRICS, *_STUDIES)
    }
    metrics["tasks"] = {
        file.stem: read_metrics(file) for file in sorted(paths.OWN_METRICS.glob("*.json"))
    }
    trials = read_table(paths.TRIALS, schemas.with_keys(verdicts.SCHEMA))
    # The first seed alone: a paired test needs one verdict for each sentence.
    trials = verdicts.with_verdicts(trials.drop_duplicates(["model", "strategy", "size", "id"]))
    failures = failures_of(
        trials,
        lambda size: read_table(paths.pool(size, shared="pool_id" in trials), schemas.POOL),
        partial(exchanges_in, paths.replies("word-checker")),
    )
    page = render_page(
        metrics,
        paired_tests(trials, read_table(paths.BASELINES, schemas.BASELINES)),
        failures,
        all_failures=len(wrong(trials)),
        confidence=params.score.confidence,
    )
    write_plot(
        _accuracies({**metrics["word_checker"], "no model": metrics["baselines"]}), "accuracy"
    )
    model, strategies = next(iter(metrics["word_checker"].items()))
    headline = charts.headline(model, strategies, metrics["baselines"], metrics["tasks"])
    paths.HEADLINE.write_text(headline, encoding="utf-8")
    paths.REPORT.parent.mkdir(parents=True, exist_ok=True)
    paths.REPORT.write_text(page, encoding="utf-8")


def _accuracies(models: Figures) -> pd.DataFrame:
    return pd.DataFrame(
        {"model": model, "strategy": strategy, "size": size, "accuracy": cell["accuracy"]}
        for model, strategies in models.items()
        for strategy, sizes in strategies.items()
        for size, cell in answered(sizes)
    )
