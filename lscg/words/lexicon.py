"""The English word tables that come with lemminflect and simplemma. Each loads on first use."""

import gzip
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def _curated_rows() -> list[str]:
    """lemminflect's sorted "form,category,lemma/lemma" lines.

    Its own loader imports numpy and parses every row, which would double the CLI's start-up.
    A test compares this reading with that loader's.
    """
    package = find_spec("lemminflect")
    assert package is not None
    table = Path(str(package.origin)).parent / "resources" / "lemma_lu.csv.gz"
    return sorted(gzip.decompress(table.read_bytes()).decode().splitlines())


def curated_lemmas(word: str) -> list[str]:
    """The word's lemmas under every part of speech. None, if the table lacks the word."""
    rows, key = _curated_rows(), f"{word},"
    found: list[str] = []
    at = bisect_left(rows, key)
    while at < len(rows) and rows[at].startswith(key):
        found += rows[at].rpartition(",")[2].lower().split("/")
        at += 1
    return found


@cache
def curated_forms_that_open_otherwise(length: int) -> Mapping[str, list[str]]:
    """For each lemma, its forms that don't start with its first `length` letters."""
    irregular = re.compile(rf"^(?!([a-z]{{{length}}})[^,]*+,\w++,\1[^/\n]*+$)(.*),\w+,(.*)", re.M)
    forms = defaultdict(list)
    for _, form, lemmas in irregular.findall("\n".join(_curated_rows())):
        for lemma in lemmas.lower().split("/"):
            if not form.startswith(lemma[:length]):
                forms[lemma].append(form)
    return dict(forms)


def is_verb(word: str) -> bool:
    rows, key = _curated_rows(), f"{word},verb,"
    return "".join(rows[(at := bisect_left(rows, key)) : at + 1]).startswith(key)


@cache
def wide_table() -> Mapping[str, str]:
    """simplemma's one lemma for each form: twice the words, with more mistakes."""
    from simplemma.strategies.dictionaries import DEFAULT_DICTIONARY_FACTORY

    return DEFAULT_DICTIONARY_FACTORY.get_dictionary("en")


@cache
def forms_by_lemma() -> Mapping[str, list[str]]:
    """Both tables, turned round."""
    forms = defaultdict(list)
    for row in _curated_rows():
        form, _, lemmas = row.lower().split(",")
        for lemma in lemmas.split("/"):
            if lemma != form:
                forms[lemma].append(form)
    for form, lemma in wide_table().items():
        if lemma != form:
            forms[lemma.lower()].append(form.lower())
    return dict(forms)
