"""Set the judge's threshold, try it on the controls, and measure it against labelled pairs."""

from pathlib import Path

from pipeline import paths
from pipeline.data.sources.labelled_pairs import read_pairs
from pipeline.judge import calibration
from pipeline.judge.choice import open_judge
from pipeline.params import Params
from pipeline.store.replies import Store
from pipeline.tables import write_json


def main(params: Params) -> None:
    settings = params.judge
    tuning, held_out = calibration.split_pairs(
        read_pairs(Path(settings.pairs)), per_label=settings.pairs_per_label, seed=settings.seed
    )
    with Store(paths.STORE, export=paths.replies("judge-calibration")) as store:
        judge = open_judge(settings, store)
        threshold = (
            calibration.equal_error_threshold(calibration.scored(tuning, judge))
            if settings.threshold == "calibrated"
            else settings.threshold
        )
        controls = calibration.checked_controls(judge, threshold)
        figures = calibration.agreement_figures(calibration.scored(held_out, judge), threshold)
    about = {"metric": settings.metric, "pairs": settings.pairs, "controls_passed": controls}
    write_json({settings.model: {**figures, **about}}, paths.metrics("judge"))
