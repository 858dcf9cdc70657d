import random
import subprocess
import sys

import lemminflect
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.words.lexicon import curated_lemmas, wide_table
from lscg.words.morphology import forms_of, lemmas, stem
from lscg.words.spellings import Beginnings


@pytest.fixture(scope="module")
def words():
    lower_case = sorted(word for word in wide_table() if word.isalpha() and word.islower())
    return random.Random(0).sample(lower_case, 3000)


@pytest.mark.parametrize(
    ("word", "others"),
    [
        ("leaves", {"leaf", "leave"}),
        ("singing", {"sing"}),
        ("congratulations", {"congratulation"}),
        ("news", set()),
        ("spade", set()),
        ("its", set()),
        ("us", set()),
        ("ca", set()),
        ("wouldn't", {"would", "will"}),
    ],
)
def test_lemmas(word, others):
    assert lemmas(word) == {word, *others}


@pytest.mark.parametrize(
    ("word", "lemma", "expected"),
    [
        ("outsold", "outsell", True),
        ("fishwives", "fishwife", True),
        ("simulacra", "simulacrum", True),
        ("americans", "american", True),
        ("zorbies", "zorby", True),
        ("zibbing", "zib", True),
        ("zibing", "zibe", True),
        ("zoticked", "zotic", True),
        ("doxxed", "dox", True),
        ("dming", "dm", True),
        ("weed", "wee", False),
        ("jared", "jar", False),
        ("twitter", "twit", False),
        ("carmen", "car", False),
    ],
)
def test_words_beyond_the_curated_table(word, lemma, expected):
    assert (lemma in lemmas(word)) == expected


def test_the_curated_table_is_read_as_lemminflect_reads_it(words):
    theirs = {word: set().union(*lemminflect.getAllLemmas(word).values()) for word in words}
    assert sum(map(bool, theirs.values())) > 500
    # It also lists pronouns as their own lemmas, in another file.
    assert all(set(curated_lemmas(word)) - {word} == theirs[word] - {word} for word in words)


def test_forms_of_inverts_lemmas(words):
    for word in [*words, "won't", "isn't", "zorbn't", "couldn't"]:
        assert all(word in forms_of(lemma) for lemma in lemmas(word)), word
    assert {"swim", "swims", "swam", "swum", "swimming"} <= forms_of("swim")


@given(
    st.text("abceioysz", min_size=1, max_size=5),
    st.sampled_from(["s", "es", "ed", "ing", "ies", "iest", "ked", "men", "i", "n't"]),
)
def test_forms_of_inverts_lemmas_for_unknown_words(root, ending):
    assert all(root + ending in forms_of(lemma) for lemma in lemmas(root + ending))


def test_a_stream_waits_for_every_word_of_a_stem(words):
    for word in [*words[:1000], "dying", "skies", "possibility"]:
        listed = stem(word)
        if stem(listed) == listed:
            beginnings = Beginnings([listed], "stem")
            assert all(beginnings.admit(word[:end]) for end in range(1, len(word) + 1)), word


def test_a_plain_check_imports_nothing_heavy():
    script = (
        "import sys, lscg.cli.check; from lscg import WordList;"
        "assert WordList(['swim']).find('Zorblats swam');"
        "print({'numpy', 'nltk', 'simplemma', 'torch', 'pydantic', 'aiohttp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
