"""Score the words that the models named."""

from collections import defaultdict

from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.params import Params
from pipeline.studies.parsing import score_extractions
from pipeline.tables import read_table, write_json


def main(params: Params) -> None:
    rows = read_table(paths.EXTRACTIONS, schemas.EXTRACTIONS)
    metrics: dict[str, dict[str, dict[str, object]]] = defaultdict(lambda: defaultdict(dict))
    for (model, name, size), cell in rows.groupby(["model", "filter", "size"], sort=False):
        metrics[model][name][f"f{size}"] = score_extractions(cell)
    write_json(metrics, paths.metrics("extraction"))


if __name__ == "__main__":
    run_command(main)
