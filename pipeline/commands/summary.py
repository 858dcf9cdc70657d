"""Print a run's headline figures as tables, since `dvc metrics show` gives one very wide row."""

from collections.abc import Mapping

import pandas as pd

from pipeline import paths
from pipeline.command import run_command
from pipeline.moderator.scoring import RATES, caveats
from pipeline.params import Params
from pipeline.report.results import main_rate, read_metrics
from pipeline.tasks import verdicts

Scores = Mapping[str, Mapping[str, Mapping[str, float]]]

_JUDGE = (
    "AUC {auc:.2f} and agreement {agreement:.2f} at threshold {threshold}, "
    "on {n} pairs of which {failures} got no verdict"
)


def table(title: str, scores: Scores, cell: str) -> str:
    """One row per strategy or filter and one column per pool size; `cell` is a format string."""
    rows = {
        name: {int(size[1:]): cell.format(**figures) for size, figures in by_size.items()}
        for name, by_size in scores.items()
    }
    grid = pd.DataFrame(rows).sort_index().T.fillna("-").rename_axis(columns="pool size")
    return f"\n{title}\n{grid.to_string()}"


def moderator_table(model: str, scores: Scores) -> str:
    """One row per strategy and pool size, and a note on each miss that is not the strategy's."""
    cells = {
        f"{strategy}, {size}": figures
        for strategy, by_size in scores.items()
        for size, figures in by_size.items()
    }
    grid = pd.DataFrame.from_dict(cells, orient="index")[["n_invalid", "n_valid", *RATES]]
    notes = [f"Note on {name}: {note}" for name, cell in cells.items() for note in caveats(cell)]
    rows = grid.to_string(float_format="{:.2f}".format)
    return "\n".join([f"\nLanguage Moderator, {model}", rows, *notes])


def main(params: Params) -> None:
    data, filters, models, judges, moderators = (
        read_metrics(paths.metrics(name))
        for name in ("data", "filters", "word_checker", "judge", "moderator")
    )
    print(f"\nCorpus: {data['corpus']}")
    print(table("Filters: recall at 30", filters, "{recall_at_30:.3f}"))
    print(table("Filters: accuracy with no model", filters, "{accuracy:.3f}"))
    for model, strategies in models.items():
        title = f"Word Checker, {model}: accuracy ({params.score.confidence:.0%} interval)"
        print(table(title, strategies, "{accuracy:.2f} ({ci_low:.2f}-{ci_high:.2f})"))
        for strategy, by_size in strategies.items():
            for size, scores in by_size.items():
                for problem in verdicts.caveats(scores):
                    print(f"Note on {strategy}, {size}: {problem}")
    for judge, figures in judges.items():
        print(f"\nJudge, {judge}: {_JUDGE.format(**figures)}")
    for model, strategies in moderators.items():
        print(moderator_table(model, strategies))
    for name in params.tasks:
        tasks = read_metrics(paths.OWN_METRICS / f"{name}.json")
        for model, strategies in tasks.items() if (rate := main_rate(tasks)) else ():
            print(table(f"{name}, {model}: {rate}", strategies, f"{{{rate}:.3f}}"))
    print(f"\nThe full report: {paths.REPORT}")


if __name__ == "__main__":
    run_command(main)
