import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.words.matching import StemMatcher
from lscg.words.normalise import sentence_key, words_of

FORMS = {
    "ski": ["ski", "skis", "skied", "skiing"],
    "swim": ["swims", "swam", "swum", "swimming"],
    "goose": ["goose", "geese"],
    "child": ["children", "child's"],
    "café": ["café", "cafés"],
    "good": ["good", "better"],
}
ALL_FORMS = [(entry, form) for entry, forms in FORMS.items() for form in forms]


@pytest.mark.parametrize(
    ("entries", "text", "expected"),
    [
        (["ski"], "The athlete skied.", {"ski"}),
        (["restroom"], "The bathroom is clean.", set()),
        (["cat"], "The catalog is out.", set()),
        (["leaf", "leave"], "Leaves fell.", {"leaf", "leave"}),
        (["paint", "painting"], "She paints.", {"paint", "painting"}),
        (["universe"], "A university.", {"universe"}),
        (["dog"], "The dog\N{RIGHT SINGLE QUOTATION MARK}s bowl", {"dog"}),
        (["win", "don"], "He won't and I don't.", set()),
        (["law"], "My son-in-law.", {"law"}),
        (["secret"], "a sec\u200bret plan", {"secret"}),
        (["Acme"], "ACME", {"Acme"}),
    ],
)
def test_stem_or_lemma_rule(entries, text, expected):
    assert StemMatcher(entries).entries_in(text) == expected


@given(
    st.lists(st.sampled_from(ALL_FORMS), max_size=6),
    st.sampled_from([" ", ", ", "-", "\n", " (", ". "]),
    st.sampled_from([str.lower, str.upper, str.title]),
    st.sampled_from(["NFC", "NFD"]),
)
def test_finds_exactly_the_planted_entries(planted, separator, case, normal_form):
    text = separator.join(["the", *(form for _, form in planted), "table"])
    found = StemMatcher(FORMS).entries_in(unicodedata.normalize(normal_form, case(text)))
    assert found == {entry for entry, _ in planted}


@given(st.text(max_size=40))
def test_any_text_matches_its_own_words(text):
    words = set(words_of(text))
    assert StemMatcher(words).entries_in(text) == words


def test_sentence_key_ignores_only_case_spacing_and_punctuation():
    assert sentence_key("A dog's  bowl .") == sentence_key("a dog 's bowl")
    assert sentence_key("A dog runs") != sentence_key("A dog ran")
