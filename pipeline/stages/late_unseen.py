"""Score the late-interaction filter on pools of words that it was never trained on."""

from lscg.focus.checkpoint import load_late
from lscg.focus.late import Late
from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.embeddings import read_embeddings
from pipeline.filter_scoring import score_filter
from pipeline.late_data import unseen_pools
from pipeline.params import Params
from pipeline.shortlists import shortlist_pools
from pipeline.tables import read_table, write_json


def main(params: Params) -> None:
    unseen = list(read_table(paths.UNSEEN_WORDS, schemas.LEMMAS)["word"])
    holdout = read_table(paths.HOLDOUT, schemas.HOLDOUT)
    late = Late(read_embeddings(paths.WORD_EMBEDDINGS), load_late(paths.LATE), unseen)
    pools = unseen_pools(holdout, unseen, sizes=params.pools.sizes, seed=params.pools.seed)
    metrics = {
        f"f{size}": score_filter(table, shortlist_pools(late, table))
        for size, table in pools.items()
    }
    write_json(metrics, paths.metrics("late_unseen"))


if __name__ == "__main__":
    run_command(main)
