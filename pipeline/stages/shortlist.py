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

    def shortlisted(size: int, *, shared: bool) -> pd.DataFrame:
        pools = read_table(paths.pool(size, shared=shared), schemas.POOL)
        return shortlist_pools(opened, pools, f"{name} f{size}" + ", shared" * shared)

    own = [shortlisted(size, shared=False) for size in params.pools.sizes]
    # DVC needs the file even if no pools are shared.
    shared = [own[0].head(0), *(shortlisted(n, shared=True) for n in params.pools.shared_sizes)]
    for tables, path in (
        (own, paths.shortlists(name)),
        (shared, paths.shortlists(name, shared=True)),
    ):
        write_table(pd.concat(tables, ignore_index=True), path, schemas.SHORTLISTS)
