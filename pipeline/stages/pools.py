"""Build the test sets: each test sentence with a pool of each size, its own and a shared one."""

from pipeline import paths, schemas
from pipeline.data.pools import build_pools
from pipeline.data.shared_pools import build_shared_pools
from pipeline.params import Params
from pipeline.tables import read_table, read_words, write_table


def main(params: Params) -> None:
    holdout = read_table(paths.HOLDOUT, schemas.HOLDOUT)
    vocabulary = read_words(paths.VOCABULARY)
    settings = params.pools.model_dump(exclude={"shared"})
    settings["extra_words"] = read_words(paths.LEMMAS)
    for size, table in build_pools(holdout, vocabulary, **settings).items():
        write_table(table, paths.pool(size), schemas.POOL)
    if params.pools.shared:
        settings |= params.pools.shared.model_dump()
        for size, table in build_shared_pools(holdout, vocabulary, **settings).items():
            write_table(table, paths.pool(size, shared=True), schemas.POOL)
