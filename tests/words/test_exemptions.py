import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg import Entry, StreamFilter, WordList
from lscg.words.morphology import forms_of, openings_of_forms

WORDS = WordList(
    [
        *(Entry("WHO", case_sensitive=True), Entry("polish", case_sensitive=True)),
        *(Entry("github", "GitHub"), Entry("log-in", "log in"), Entry("datum", "data")),
        *(Entry("belt", "seat belt"), Entry("utilize", "util"), "seat"),
    ]
)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Who told the WHO's staff who?", ["WHO"]),
        ("Polish shoes are polished.", ["polished"]),
        ("GitHub, Github and GITHUB", ["Github", "GITHUB"]),
        ("Log in at the log-in.", ["log-in"]),
        ("The data lack a datum.", ["datum"]),
        ("Seat belts are belts.", ["Seat", "belts"]),
        ("We utilize it.", ["utilize"]),
    ],
)
def test_another_case_and_the_replacement_itself_are_no_match(text, found):
    assert [match.text for match in WORDS.find(text)] == found


@given(st.lists(st.sampled_from(["se", "at", " ", "belt", "s", "WHO", "who", "Git", "Hub", "hub"])))
def test_a_stream_gives_the_same(chunks):
    assert "".join(StreamFilter(WORDS).filter(chunks)) == WORDS.mask("".join(chunks))


@pytest.mark.parametrize(
    "word", ["be", "go", "will", "can", "do", "die", "city", "index", "a", "zorb"]
)
def test_every_form_starts_with_an_opening(word):
    assert all(form.startswith(tuple(openings_of_forms(word))) for form in forms_of(word))
