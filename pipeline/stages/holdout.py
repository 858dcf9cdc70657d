"""Set the test sentences aside."""

import pandas as pd

from lscg.errors import LscgError
from pipeline import paths, schemas
from pipeline.data.holdout import draw_sentences
from pipeline.data.sources import commongen
from pipeline.data.sources.corpus import Sentence
from pipeline.data.sources.origin import Archive, read_origin
from pipeline.params import Params
from pipeline.tables import read_table, write_table


def main(params: Params) -> None:
    table = read_table(paths.SENTENCES, schemas.SENTENCES)
    if params.holdout.sample == "seeded":
        sentences = [Sentence(r.split, r.sentence, tuple(r.concepts)) for r in table.itertuples()]
    elif table["corpus"].iloc[0] == commongen.NAME:
        sentences = commongen.read_challenge_samples(Archive(read_origin(paths.GEM_ORIGIN)))
    else:
        raise LscgError("holdout.sample: gem is a sample of CommonGen, which is not the corpus")
    drawn = draw_sentences(
        sentences,
        count=params.holdout.sentences,
        seed=params.holdout.seed,
        distinct=params.holdout.sample == "seeded",
    )
    write_table(pd.DataFrame(drawn).assign(id=range(len(drawn))), paths.HOLDOUT, schemas.HOLDOUT)
