import random

import numpy as np
import pytest

from lscg.words.lexicon import forms_by_lemma
from lscg.words.morphology import forms_of
from lscg.words.sieve import Sieve


def passes(listed, words, mode="inflection"):
    starts = np.cumsum([0, *(len(word) + 1 for word in words[:-1])])
    sieve = Sieve(listed, mode)
    return (
        sieve.passes(" ".join(words).encode(), starts) & [*map(sieve.passes_closely, words)]
    ).tolist()


def test_every_form_of_a_word_passes():
    plain = sorted(word for word in forms_by_lemma() if word.isascii() and word.isalpha())
    for word in [*random.Random(13).sample(plain, 2000), "be", "go", "die", "axis", "index", "ox"]:
        forms = [form.title() for form in forms_of(word) if form.isalpha() and form.isascii()]
        assert all(passes({word}, forms)), word


def test_a_word_that_ends_in_an_irregular_one_passes():
    assert passes({"xygo", "outeat"}, ["xywent", "outate"]) == [True, True]


@pytest.mark.parametrize(
    ("mode", "passed"),
    [("exact", [True, False, False]), ("inflection", [True, True, False]), ("stem", [True] * 3)],
)
def test_other_words_are_passed_over(mode, passed):
    assert passes({"swim"}, ["SWIM", "swam", "sweet"], mode) == passed
