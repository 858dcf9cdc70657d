"""Shortlist every pool with one filter."""

import pandas as pd

from pipeline import paths, schemas
from pipeline.filters import open_filter
from pipeline.filters.shortlists import shortlist_pools
from pipeline.params import Params
from pipeline.tables import read_table, read_words, write_table


def main(params: Params, name: str) -> None:
    concepts = read_table(paths.HOLDOUT, schemas.HOLDOUT)["concepts"]
    words = set(read_words(paths.VOCABULARY)).union(read_words(paths.LEMMAS), *concepts)
    opened = open_filter(name, sorted(words), params.filters)
    tables = (
        shortlist_pools(opened, read_table(paths.pool(size), schemas.POOL), f"{name} f{size}")
        for size in params.pools.sizes
    )
    write_table(pd.concat(tables, ignore_index=True), paths.shortlists(name), schemas.SHORTLISTS)
