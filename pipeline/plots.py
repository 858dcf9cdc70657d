"""The data files of `dvc plots`."""

import pandas as pd

from pipeline import paths


def write_plot(points: pd.DataFrame, name: str) -> None:
    path = paths.plot(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    points.round(4).to_csv(path, index=False, lineterminator="\n")


def write_curve(epochs: list[dict[str, float]], name: str) -> None:
    write_plot(pd.DataFrame({"epoch": n, **row} for n, row in enumerate(epochs, start=1)), name)
