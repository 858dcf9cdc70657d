"""Score the late-interaction filter on pools of words that it was never trained on."""

from lscg.focus.checkpoint import load_late
from lscg.focus.late import Late
from pipeline import paths, schemas
from pipeline.filters.embeddings import read_embeddings
from pipeline.filters.late_data import unseen_pools
from pipeline.filters.scoring import score_filter
from pipeline.filters.shortlists import shortlist_pools
from pipeline.params import Params
from pipeline.tables import read_table, read_words, write_json


def main(params: Params) -> None:
    unseen = read_words(paths.UNSEEN_WORDS)
    holdout = read_table(paths.HOLDOUT, schemas.HOLDOUT)
    late = Late(read_embeddings(paths.WORD_EMBEDDINGS), load_late(paths.LATE), unseen)
    pools = unseen_pools(holdout, unseen, sizes=params.pools.sizes, seed=params.pools.seed)
    metrics = {
        f"f{size}": score_filter(table, shortlist_pools(late, table))
        for size, table in pools.items()
    }
    write_json(metrics, paths.metrics("late_unseen"))
