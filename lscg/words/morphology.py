"""English stems and lemmas of folded words. None of the three libraries downloads data."""

from functools import lru_cache

import lemminflect
import simplemma
from nltk.stem.snowball import EnglishStemmer

_CACHED_WORDS = 200_000
_STEMMER = EnglishStemmer()


@lru_cache(_CACHED_WORDS)
def stem(word: str) -> str:
    return str(_STEMMER.stem(word))


@lru_cache(_CACHED_WORDS)
def likeliest_lemma(word: str) -> str:
    return simplemma.lemmatize(word, lang="en").casefold()


@lru_cache(_CACHED_WORDS)
def lemmas(word: str) -> frozenset[str]:
    """Every lemma under any part of speech: "leaves" gives both "leaf" and "leave"."""
    by_part_of_speech = lemminflect.getAllLemmas(word).values()
    return frozenset({likeliest_lemma(word)}.union(*by_part_of_speech))
