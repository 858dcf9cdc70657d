import pytest

from lscg.errors import LscgError
from lscg.rewrite.documents import revise
from lscg.rewrite.grammar import new_slips
from lscg.rewrite.rewriter import Rewriter
from lscg.rewrite.search import Settings, repair
from lscg.words.entry import Entry
from lscg.words.wordlist import WordList
from tests.rewrite.fakes import engine_knowing, rewrite_one

SYNONYMS = {"dog": "hound", "cheese": "food"}
BLOT = "\N{FULL BLOCK}"


class DoubtsFood:
    good, trusted, passable = 0.75, 0.5, 0.005

    def scores(self, pairs):
        return [0.2 if "food" in candidate else 0.9 for _, candidate in pairs]


def revision_of(text, words):
    def repairer(tasks):
        return repair(tasks, engine_knowing(SYNONYMS), DoubtsFood, Settings())

    return revise([text], WordList(words), repairer)[0]


@pytest.mark.parametrize(
    ("settings", "text", "status", "suggestion"),
    [
        ({}, f"The hound ate {BLOT * 6}.", "masked", "The hound ate food."),
        ({"on_failure": "fail"}, "The hound ate cheese.", "failed", "The hound ate food."),
        ({"min_score": 0}, "The hound ate food.", "rewritten", None),
        ({"min_score": 0.2}, "The hound ate food.", "rewritten", None),
        ({"min_score": 1}, f"The {BLOT * 3} ate {BLOT * 6}.", "masked", "The hound ate food."),
    ],
)
def test_a_rewrite_under_the_least_score_is_only_suggested(settings, text, status, suggestion):
    result = rewrite_one(
        "The dog ate cheese.", SYNONYMS, engine_knowing(SYNONYMS), meaning=DoubtsFood(), **settings
    )
    assert (result.text, result.status, result.suggestion) == (text, status, suggestion)
    assert result.score == 0.2


def test_each_line_has_the_score_of_its_least_sure_sentence():
    text = "# Hi\n\nWe utilize it.\n\nA dog ran.\n\nThe dog sat. We ate *cheese*.\n"
    revision = revision_of(text, [*SYNONYMS, Entry("utilize", "use")])
    assert [(own.status, own.score, own.suggestion) for own in revision.by_line("mask")[::2]] == [
        ("unchanged", None, None),
        ("rewritten", None, None),
        ("rewritten", 0.9, None),
        ("masked", 0.2, "The hound sat. We ate *food*.\n"),
    ]
    whole = revision.whole("mask")
    assert (whole.score, whole.suggestion) == (0.2, whole.text.replace(BLOT * 6, "food"))


def test_a_suggestion_holds_no_match():
    whole = revision_of("We ate cheese. A cat sat.", ["cheese", "cat"]).whole("fail")
    assert whole.suggestion == f"We ate food. A {BLOT * 3} sat."


@pytest.mark.parametrize(
    ("source", "candidate", "slips"),
    [
        ("with peaks on the horizon to the rear", "with lofty on the to the rear", 1),
        ("She fed the dog.", "She fed the.", 1),
        ("A watermelon, and a fig.", "A melons, and a fig.", 1),
        ("He has a racer.", "He has a sports car.", 0),
        ("It is a coach.", "It is a bus.", 0),
        ("Read the list.", "Read the to-do sheet.", 0),
        ("Take vitamin A and rest.", "Take vitamin A and relax.", 0),
    ],
)
def test_slips_of_grammar_are_counted(source, candidate, slips):
    assert new_slips(source, candidate) == slips


def test_a_slip_of_grammar_is_caught_without_a_model_to_score():
    source, broken = "a lake with hills on the horizon to the rear", "lofty on the to the rear"
    result = rewrite_one(source, ["hill", "horizon"], f"a lake with {broken}")
    assert (result.status, result.suggestion) == ("masked", f"a lake with {broken}")


@pytest.mark.parametrize("score", [-0.1, 1.5, float("nan"), "high"])
def test_a_least_score_out_of_range_is_refused(score):
    with pytest.raises(LscgError, match="from 0 to 1"):
        Rewriter(["dog"], min_score=score)


def test_a_form_that_a_listed_spelling_lacks_goes_to_no_model():
    engine = engine_knowing({"file named": "document called"})
    result = rewrite_one("The file named a.", [Entry("file name", "filename")], engine)
    assert (result.status, engine.requests) == ("masked", [])
