"""Definitions and lemmas from WordNet 3.0, read through nltk."""

import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path

import nltk
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader, WordNetError

from lscg.errors import LscgError, first_line
from pipeline.data.sources.corpus import Definition
from pipeline.data.sources.origin import Archive

_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}


class _EnglishReader(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """Skip the mapping to other languages, which looks for an installed copy of WordNet."""


def read_wordnet(archive: Archive, words: Iterable[str]) -> list[Definition]:
    with _opened(archive) as wordnet:
        return [
            Definition(word, text, rank)
            for word in words
            for rank, text in enumerate(_texts(wordnet, word))
        ]


def read_hypernyms(archive: Archive, words: Iterable[str]) -> list[Definition]:
    """For each word whose main sense has a hypernym, that hypernym's gloss."""
    with _opened(archive) as wordnet:
        return [
            Definition(word, text, 0)
            for word in words
            for text in _hypernym_glosses(_senses(wordnet, word)[:1])[:1]
        ]


def read_lemmas(archive: Archive) -> list[str]:
    with _opened(archive) as wordnet:
        return list(wordnet.all_lemma_names())


def _senses(wordnet: WordNetCorpusReader, word: str) -> list[Synset]:
    """Each part of speech's commonest sense, then rarer ones."""
    by_part = [wordnet.synsets(word, part) for part in _PARTS_OF_SPEECH]
    return [sense for tier in zip_longest(*by_part) for sense in tier if sense is not None]


def _hypernym_glosses(senses: list[Synset]) -> list[str]:
    # nltk gives hypernyms in an order that differs between processes.
    return [above.definition().strip() for sense in senses for above in sorted(sense.hypernyms())]


def _texts(wordnet: WordNetCorpusReader, word: str) -> list[str]:
    senses = _senses(wordnet, word)
    texts = [sense.definition() for sense in senses] + _hypernym_glosses(senses)
    texts += [example for sense in senses for example in sense.examples()]
    return list(dict.fromkeys(filter(None, map(str.strip, texts))))


@contextmanager
def _opened(archive: Archive) -> Iterator[WordNetCorpusReader]:
    archive.check_rows({"synsets": _count_synsets(archive)})
    try:
        with _reader(archive) as wordnet:
            yield wordnet
    except (OSError, ValueError, WordNetError) as error:
        raise LscgError(f"{archive.path} is not WordNet: {first_line(error)}") from error


def _count_synsets(archive: Archive) -> int:
    files = (archive.text(f"data.{part}") for part in _PARTS_OF_SPEECH.values())
    # The licence at the top of each file is indented.
    return sum(line[:1].isdigit() for text in files for line in text.split("\n"))


@contextmanager
def _reader(archive: Archive) -> Iterator[WordNetCorpusReader]:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        for name, content in archive.members.items():
            file = Path(folder, name)
            # nltk refuses data that others may write to, as they may under a lax umask.
            file.touch(mode=0o600)
            file.write_bytes(content)
        # nltk refuses to read a folder that is not on its data path.
        nltk.data.path.append(folder)
        try:
            yield _EnglishReader(folder, omw_reader=None)
        finally:
            nltk.data.path.remove(folder)
