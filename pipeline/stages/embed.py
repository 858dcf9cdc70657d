"""FoCusNet, phase 1: encode every text and word once."""

from lscg.focus.encoder import FrozenEncoder
from pipeline import paths, schemas
from pipeline.filters.embeddings import write_embeddings
from pipeline.params import Params
from pipeline.tables import read_table, read_words


def main(params: Params) -> None:
    encoder = FrozenEncoder(params.embed.encoder, rounded=True)
    commonnet = read_table(paths.COMMONNET, schemas.COMMONNET)
    holdout = read_table(paths.HOLDOUT, schemas.HOLDOUT)
    words = set(read_words(paths.VOCABULARY))
    words = words.union(*commonnet["words"], *holdout["concepts"])
    write_embeddings(encoder, sorted(words.union(commonnet["text"], holdout["sentence"])))
