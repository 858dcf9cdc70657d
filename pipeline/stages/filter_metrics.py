"""Score each filter on every test sentence at every size."""

from pipeline import paths, schemas
from pipeline.filters.scoring import score_filter
from pipeline.params import Params
from pipeline.tables import read_table, write_json


def main(params: Params) -> None:
    pools = {size: read_table(paths.pool(size), schemas.POOL) for size in params.pools.sizes}
    metrics = {}
    for name in params.filter_names:
        shortlists = read_table(paths.shortlists(name), schemas.SHORTLISTS)
        metrics[name] = {
            f"f{size}": score_filter(pools[size], rows) for size, rows in shortlists.groupby("size")
        }
    write_json(metrics, paths.metrics("filters"))
