"""Encode every text and word of the studies once, with their own encoder."""

from lscg.focus.encoder import FrozenEncoder
from pipeline import paths, schemas
from pipeline.filters.embeddings import write_embeddings
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.tables import read_table, read_words


def main(params: Params) -> None:
    encoder = FrozenEncoder(required(params.studies, "studies").encoder)
    commonnet = read_table(paths.STUDY_COMMONNET, schemas.COMMONNET)
    holdout = read_table(paths.HOLDOUT, schemas.HOLDOUT)
    probes = read_table(paths.STUDY_PROBES, schemas.PROBES)
    texts = set(read_words(paths.VOCABULARY))
    texts.update(*commonnet["words"], *holdout["concepts"], probes["word"])
    texts.update(commonnet["text"], holdout["sentence"], probes["text"])
    write_embeddings(encoder, sorted(texts), paths.STUDY_EMBEDDINGS)
