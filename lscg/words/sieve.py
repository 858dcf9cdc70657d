"""Passing over the words of a long text that open as no form of a listed word does."""

from collections.abc import Collection
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lscg.words.morphology import other_openings
from lscg.words.spellings import MatchMode

Array = NDArray[Any]

# A letter's low five bits are the same in both cases. Other characters collide, which is safe.
_LETTERS, _BITS = 4, 5
_CLOSER_LETTERS = 6
# A longer list lets most words pass, and its sieve would cost more than it saves.
_MOST_WORDS = 20_000
_STARTS = itemgetter(*map(slice, range(_CLOSER_LETTERS + 1)))


class Sieve:
    def __init__(self, listed: Collection[str], mode: MatchMode) -> None:
        others = other_openings(listed, _CLOSER_LETTERS) if mode == "inflection" else ()
        # A stem may open otherwise than its words, by rules that only Snowball knows.
        words = [""] if mode == "stem" or len(listed) > _MOST_WORDS else [*listed, *others]
        self._openings = {word[:_CLOSER_LETTERS] for word in words}
        self._opens_a_form = np.zeros(1 << _LETTERS * _BITS, bool)
        letters = np.array([word.encode(errors="replace") for word in self._openings], "S4")
        keys, lengths = _keys(letters.view("<u4")), np.strings.str_len(letters)
        for length in range(_LETTERS + 1):
            free_bits = (_LETTERS - length) * _BITS
            rows = self._opens_a_form.reshape(-1, 1 << free_bits)
            rows[keys[lengths == length] >> free_bits] = True

    def passes(self, spaced: bytes, starts: Array) -> Array:
        """For each word of ASCII letters and digits, whether it may be a listed word's form."""
        openings = np.ndarray(len(spaced), "<u4", spaced + bytes(_LETTERS), strides=(1,))
        return self._opens_a_form.take(_keys(openings[starts]))

    def passes_closely(self, piece: str) -> bool:
        """A slower look at more letters, for the few distinct pieces that have passed."""
        is_plain = piece.isascii() and piece.isalnum()
        return not (is_plain and self._openings.isdisjoint(_STARTS(piece.lower())))


def _keys(openings: Array) -> Array:
    """The first letter gets the highest bits, so that a short opening is a range of keys."""
    letters = openings.byteswap() & 0x1F1F1F1F
    pairs = (letters & 0x001F001F) | (letters >> 3 & 0x03E003E0)
    return (pairs & 0x3FF) | (pairs >> 16 << 10)
