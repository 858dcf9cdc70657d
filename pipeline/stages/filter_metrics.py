"""Score each filter on every test sentence at every size."""

from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.filter_scoring import FILTERS, score_filter
from pipeline.params import Params
from pipeline.tables import read_table, write_json


def main(params: Params) -> None:
    pools = {size: read_table(paths.pool(size), schemas.POOL) for size in params.pools.sizes}
    metrics = {}
    for name in FILTERS:
        shortlists = read_table(paths.shortlists(name), schemas.SHORTLISTS)
        metrics[name] = {
            f"f{size}": score_filter(pools[size], rows) for size, rows in shortlists.groupby("size")
        }
    write_json(metrics, paths.metrics("filters"))


if __name__ == "__main__":
    run_command(main)
