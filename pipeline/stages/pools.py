"""Build the test sets: each test sentence with a pool of each size."""

from pipeline import paths, schemas
from pipeline.data.pools import build_pools
from pipeline.params import Params
from pipeline.tables import read_table, read_words, write_table


def main(params: Params) -> None:
    holdout = read_table(paths.HOLDOUT, schemas.HOLDOUT)
    vocabulary = read_words(paths.VOCABULARY)
    lemmas = read_words(paths.LEMMAS)
    pools = build_pools(holdout, vocabulary, extra_words=lemmas, **params.pools.model_dump())
    for size, table in pools.items():
        write_table(table, paths.pool(size), schemas.POOL)
