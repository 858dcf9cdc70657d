"""Build the test sets: each test sentence with a pool of each size."""

from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.params import Params
from pipeline.pools import build_pools
from pipeline.tables import read_table, write_table


def main(params: Params) -> None:
    holdout = read_table(paths.HOLDOUT, schemas.HOLDOUT)
    vocabulary = list(read_table(paths.VOCABULARY, schemas.VOCABULARY)["word"])
    lemmas = list(read_table(paths.LEMMAS, schemas.LEMMAS)["word"])
    pools = build_pools(holdout, vocabulary, extra_words=lemmas, **params.pools.model_dump())
    for size, table in pools.items():
        write_table(table, paths.pool(size), schemas.POOL)


if __name__ == "__main__":
    run_command(main)
