"""Passing over the words of a long text that open as no form of a listed word does."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lscg.words.morphology import other_openings
from lscg.words.spellings import MatchMode

Array = NDArray[Any]

# A letter's low five bits are the same in both cases. Other characters collide, which is safe.
_LETTERS, _BITS = 4, 5


class Sieve:
    def __init__(self, listed: Collection[str], mode: MatchMode) -> None:
        # A stem may open otherwise than its words, by rules that only Snowball knows.
        self._opens_a_form = np.full(1 << _LETTERS * _BITS, mode == "stem")
        openings = [*listed, *(other_openings(listed, _LETTERS) if mode == "inflection" else ())]
        letters = np.array([word[:_LETTERS].encode(errors="replace") for word in openings], "S4")
        keys, lengths = _keys(letters.view("<u4")), np.strings.str_len(letters)
        for length in range(1, _LETTERS + 1):
            free_bits = (_LETTERS - length) * _BITS
            rows = self._opens_a_form.reshape(-1, 1 << free_bits)
            rows[keys[lengths == length] >> free_bits] = True

    def passes(self, spaced: bytes, starts: Array) -> Array:
        """For each word of ASCII letters and digits, whether it may be a listed word's form."""
        openings = np.ndarray(len(spaced), "<u4", spaced + bytes(_LETTERS), strides=(1,))
        return self._opens_a_form.take(_keys(openings[starts]))


def _keys(openings: Array) -> Array:
    """The first letter gets the highest bits, so that a short opening is a range of keys."""
    letters = openings.byteswap() & 0x1F1F1F1F
    pairs = (letters & 0x001F001F) | (letters >> 3 & 0x03E003E0)
    return (pairs & 0x3FF) | (pairs >> 16 << 10)
