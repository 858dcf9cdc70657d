"""Cutting text into passages that an encoder reads whole."""

import re
from collections.abc import Callable, Set

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from lscg.words.lexicon import curated_lemmas

# Where to cut, best first. The last cuts anywhere.
_GAPS = [re.compile(gap) for gap in (r"\n\s*\n", r"(?<=[.?!\u3002])\s|\n", r"\s", r"(?s)(?=.)")]
_OPENING_WORD = re.compile(r"(?:^|(?<=[.?!,] ))[A-Z][a-z]+\b")
_CAPITALISED = re.compile(r"\b([A-Z][a-z]+)(['\u2019]s)?\b")


def split(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Halve the text until each part fits. Nothing but spaces is lost."""
    text = text.strip()
    if len(text) < 2 or fits(text):
        return [text] if text else []
    # Near the middle, so that no passage is a scrap and the depth stays logarithmic.
    middle, reach = len(text) // 2, len(text) // 4
    for gap in _GAPS:
        if cuts := [
            found.start() for found in gap.finditer(text, middle - reach, middle + reach + 1)
        ]:
            cut = min(cuts, key=lambda at: abs(at - middle))
            break
    return split(text[:cut], fits) + split(text[cut:], fits)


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
