"""Read the corpus and its words' definitions into tables."""

from pathlib import Path

import pandas as pd

from lscg.errors import LscgError
from pipeline import paths, schemas
from pipeline.data.sources.commongen import read_commongen
from pipeline.data.sources.corpus import Definition
from pipeline.data.sources.lemmas import extra_words
from pipeline.data.sources.origin import Archive, is_origin, read_origin
from pipeline.data.sources.own_files import read_definitions, read_sentences
from pipeline.data.sources.wordnet import read_hypernyms, read_lemmas, read_wordnet
from pipeline.params import Params
from pipeline.tables import write_table


def main(params: Params) -> None:
    path = Path(params.sources.corpus)
    corpus = read_commongen(Archive(read_origin(path))) if is_origin(path) else read_sentences(path)

    path = Path(params.sources.definitions)
    if is_origin(path):
        archive = Archive(read_origin(path))
        definitions = read_wordnet(archive, corpus.vocabulary)
        hypernyms, lemmas = read_hypernyms(archive, corpus.vocabulary), read_lemmas(archive)
    else:
        definitions = read_definitions(path)
        hypernyms, lemmas = [], [definition.word for definition in definitions]
    if not definitions:
        raise LscgError(f"{path} defines none of the corpus's words; is the corpus English?")

    sentences = pd.DataFrame(corpus.sentences).assign(corpus=corpus.name)
    write_table(sentences, paths.SENTENCES, schemas.SENTENCES)
    write_table(pd.DataFrame({"word": corpus.vocabulary}), paths.VOCABULARY, schemas.VOCABULARY)
    write_table(pd.DataFrame(definitions), paths.DEFINITIONS, schemas.DEFINITIONS)
    table = pd.DataFrame(hypernyms, columns=Definition._fields)
    table = table.astype({"word": str, "text": str, "rank": int})
    write_table(table, paths.HYPERNYMS, schemas.DEFINITIONS)
    extra = extra_words(lemmas, corpus.vocabulary, count=params.sources.lemmas)
    write_table(pd.DataFrame({"word": extra}, dtype=str), paths.LEMMAS, schemas.WORDS)
