"""Measure one judge: the trained one, a prompted model, or its own model's answer."""

from collections.abc import Iterator
from contextlib import contextmanager

from lscg.rules.judge.head import head_in
from lscg.rules.prompted_judge import requests_for
from lscg.rules.question import Judge
from pipeline import paths
from pipeline.engines.stored import stored_engine
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.params.rule_judge import Measured
from pipeline.rule_judge.baselines import Baseline, yes_or_no
from pipeline.rule_judge.figures import judge_figures
from pipeline.rule_judge.states import stored_judge
from pipeline.rule_judge.trials import NEVER_TRAINED_ON, Trials
from pipeline.store.replies import Store
from pipeline.tables import write_json


def main(params: Params, name: str) -> None:
    measured = required(params.rule_judge, "rule_judge").judges[name]
    trials = Trials(
        required(params.rule_judge, "rule_judge").seed,
        required(params.rule_judge, "rule_judge").filter.encoders,
    )
    with _opened(measured) as judge:
        metrics = {
            own: judge_figures(rows, judge.threshold, params.score.confidence)
            | {"rules_per_text": int(rows["rules"].max())}
            | {"trained_on": measured.model is None and own not in NEVER_TRAINED_ON}
            for own, rows in trials.rows(judge, measured).groupby("set", sort=False)
        }
    write_json(metrics, paths.metrics(f"rule_judge/judges/{name}"))


@contextmanager
def _opened(measured: Measured) -> Iterator[Judge]:
    if (model := measured.model) is None:
        yield stored_judge(head_in(paths.JUDGE_HEAD))
        return
    with Store(paths.STORE) as store, stored_engine(store, model) as engine:
        yield Baseline(engine, yes_or_no if measured.asked == "yes_or_no" else requests_for)
