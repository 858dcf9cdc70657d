"""Shortlist every pool by late interaction, from one index of all their words."""

from lscg.focus.checkpoint import load_late
from lscg.focus.late import Late
from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.embeddings import read_embeddings
from pipeline.params import Params
from pipeline.shortlists import write_shortlists
from pipeline.tables import read_table


def main(params: Params) -> None:
    words = set(read_table(paths.VOCABULARY, schemas.VOCABULARY)["word"]).union(
        read_table(paths.LEMMAS, schemas.LEMMAS)["word"],
        *read_table(paths.HOLDOUT, schemas.HOLDOUT)["concepts"],
    )
    late = Late(read_embeddings(paths.WORD_EMBEDDINGS), load_late(paths.LATE), sorted(words))
    write_shortlists("late", late, params.pools.sizes)


if __name__ == "__main__":
    run_command(main)
