"""Reading a text as if it were about "you", as rules are."""

import re
from collections.abc import Set

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from lscg.words.lexicon import curated_lemmas

_OPENING_WORD = re.compile(r"(?:^|(?<=[.?!,] ))[A-Z][a-z]+\b")
_CAPITALISED = re.compile(r"\b([A-Z][a-z]+)(['\u2019]s)?\b")


def without_names(text: str, known: Set[str]) -> str:
    """Put "you" for a name that opens a clause. Rules speak to "you", and a name only distracts.

    A name is a capitalised word that is neither in the dictionary nor in `known`.
    """
    names = {
        word
        for word in _OPENING_WORD.findall(text)
        if (plain := word.lower()) not in known
        and plain not in ENGLISH_STOP_WORDS
        and not curated_lemmas(plain)
    }

    def pronoun(found: re.Match[str]) -> str:
        if found[1] not in names:
            return found[0]
        word = "your" if found[2] else "you"
        return word if found.start() else word.capitalize()

    return _CAPITALISED.sub(pronoun, text)
