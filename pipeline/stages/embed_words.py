"""Encode the words that `embed` leaves out: the extra lemmas, and each word of each text."""

from lscg.focus.encoder import FrozenEncoder
from lscg.words.normalise import words_of
from pipeline import paths, schemas
from pipeline.filters.embeddings import write_embeddings
from pipeline.params import Params
from pipeline.tables import read_table, read_words


def main(params: Params) -> None:
    holdout = read_table(paths.HOLDOUT, schemas.HOLDOUT)
    lemmas = set(read_words(paths.LEMMAS))
    texts = lemmas.union(
        read_words(paths.VOCABULARY),
        read_table(paths.COMMONNET, schemas.COMMONNET)["text"],
        holdout["sentence"],
        *holdout["concepts"],
    )
    words = sorted(lemmas.union(*map(words_of, texts)))
    write_embeddings(FrozenEncoder(params.embed.encoder), words, paths.WORD_EMBEDDINGS)
