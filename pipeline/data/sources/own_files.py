"""A user's own sentences and definitions."""

import csv
import io
import logging
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from lscg.errors import LscgError
from lscg.seeding import stable_hash
from lscg.textfile import read_text
from lscg.words.morphology import likeliest_lemma
from lscg.words.normalise import fold, words_of
from pipeline.data.sources.corpus import Corpus, Definition, Sentence

logger = logging.getLogger(__name__)

# As in CommonGen, whose concepts have three letters or more and come in sets of up to five.
_SHORTEST_CONCEPT = 3
_MOST_CONCEPTS = 5
_STRUCTURED = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".parquet", ".zip")


def read_sentences(path: Path) -> Corpus:
    """Read one sentence per line. Its concepts are lemmas of its content words."""
    if path.suffix.lower() in _STRUCTURED:
        raise LscgError(f"{path}: a corpus is a plain text file with one sentence on each line")
    sentences: set[Sentence] = set()
    vocabulary: set[str] = set()
    skipped = []
    for number, line in enumerate(io.StringIO(read_text(path), newline=None), start=1):
        text = _tidy(line)
        if lemmas := _content_lemmas(text):
            vocabulary |= lemmas
            drawn = sorted(lemmas, key=lambda lemma: stable_hash(text, lemma))[:_MOST_CONCEPTS]
            sentences.add(Sentence.tidy("train", text, drawn))
        elif text:
            skipped.append(number)
    if not sentences:
        raise LscgError(f"{path} holds no sentence with a content word")
    if skipped:
        logger.warning(
            "%s: skipped %d lines with no content word, the first being line %d",
            *(path, len(skipped), skipped[0]),
        )
    return Corpus(f"file:{path.as_posix()}", sorted(sentences), sorted(vocabulary))


def read_definitions(path: Path) -> list[Definition]:
    """Read a CSV or TSV file with the columns `word` and `definition`, in order of preference."""
    ranks: Counter[str] = Counter()
    definitions = []
    for word, text in dict.fromkeys(_definition_rows(path)):
        definitions.append(Definition(word, text, ranks[word]))
        ranks[word] += 1
    if not definitions:
        raise LscgError(f"{path} holds no definition")
    return definitions


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _content_lemmas(text: str) -> set[str]:
    lemmas = {likeliest_lemma(word) for word in words_of(text) if word not in ENGLISH_STOP_WORDS}
    long_enough = {word for word in lemmas if word.isalpha() and len(word) >= _SHORTEST_CONCEPT}
    return long_enough.difference(ENGLISH_STOP_WORDS)


def _definition_rows(path: Path) -> Iterator[tuple[str, str]]:
    lines = list(io.StringIO(read_text(path), newline=None))
    start, delimiter, header = _find_header(lines, path)
    width = max(at for at, name in enumerate(header) if name) + 1
    rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            cells = [_tidy(cell) for cell in row]
            named = dict(zip(header, cells, strict=False))
            word, text = fold(named.get("word", "")), named.get("definition", "")
            if not any(cells) or (word, fold(text)) == ("word", "definition"):
                continue
            if any(cells[width:]):
                raise csv.Error(f"more cells than columns; quote text that holds {delimiter!r}")
            if not (word and text):
                raise csv.Error("a word and a definition are both needed")
            yield word, text
    except csv.Error as error:
        raise LscgError(f"{path}, line {start + rows.line_num}: {error}") from None


def _find_header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """The number of lines up to the header's end, its delimiter and its names."""
    for number, line in enumerate(lines, start=1):
        for delimiter in "\t,;|":
            names = [fold(name.strip(' \n"')) for name in line.split(delimiter)]
            if {"word", "definition"} <= set(names):
                return number, delimiter, names
    raise LscgError(f"{path} needs a header row with the columns word and definition")
