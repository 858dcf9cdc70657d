import logging

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg import LscgError, Rule, RulePool
from lscg.focus.rules.index import RuleIndex
from lscg.focus.rules.names import without_names
from lscg.focus.rules.passages import split
from lscg.focus.rules.vector_cache import DiskCache
from lscg.rules.wording import stated
from tests.rules.fakes import RULES, FakeEnsemble
from tests.support import FIXTURES

pytestmark = pytest.mark.usefixtures("fake_encoders")

# No text shares a word with its rule, so only training can pair them.
CODED = [f"rule{number}" for number in range(8)]
PAIRS = [(f"sign{n} filler{m}", str(n + 1)) for n in range(8) for m in range(10)]


def pool_of(rules=RULES, **options):
    return RulePool(rules, rerank=False, **options)


def best(pool, text):
    return pool.focus(text, k=1)[0].rule.id


@given(st.text(st.sampled_from("ab .?\n\u3002")), st.integers(1, 12))
def test_splitting_loses_only_spaces(text, limit):
    parts = split(text, lambda part: len(part) <= limit)
    assert all(0 < len(part) <= limit for part in parts)
    assert "".join("".join(parts).split()) == "".join(text.split())


def test_splitting_prefers_the_end_of_a_sentence():
    assert split("One two. Three four five", lambda part: len(part) < 20) == [
        "One two.",
        "Three four five",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Jennifer sings in Jennifer's car.", "You sings in your car."),
        ("At noon, Kevin left Paris.", "At noon, you left Paris."),
        ("Drones buzz. The end.", "Drones buzz. The end."),
        ("Medicare pays.", "Medicare pays."),
    ],
)
def test_only_unknown_names_that_open_a_clause_become_you(text, expected):
    assert without_names(text, known={"medicare"}) == expected


def test_models_read_a_rule_under_its_own_headings():
    rules = [Rule("a", context="Guide > Parks > Lakes"), Rule("b", context="Guide")]
    assert stated(rules) == ["Parks > Lakes: a", "b"]
    assert stated([Rule("a", context="Temples")] * 2) == ["Temples: a"] * 2
    rules = [Rule("a", context=f"Guide > Forbidden > {place}") for place in ("Parks", "Temples")]
    assert stated(rules) == ["Forbidden > Parks: a", "Forbidden > Temples: a"]


def test_a_shortlist_is_best_first_and_keeps_ids():
    pool = pool_of([*RULES, Rule("never fly kites", id="K7")])
    shortlist = pool.focus("we fly drones", k=2)
    assert [own.rule.id for own in shortlist] == ["2", "K7"]
    assert shortlist[0].score > shortlist[1].score
    assert len(pool.focus("tip \ud800", k=99)) == 5
    assert pool.focus_many([" ", "we fly drones", ""], k=2) == [[], shortlist, []]


def test_copies_count_once_unless_a_heading_turns_them_around():
    copies = [Rule("Fly drones low.", context=own) for own in ("Parks", "Lakes", "Never", "Parks")]
    found = pool_of([*copies, "fly kites", "tip waiters"]).focus("parks fly drones", k=3)
    assert [own.rule.id for own in found] == ["1", "3", "5"]
    pets = [Rule("Must be on a lead.", context=own) for own in ("Dogs", "Cats")]
    assert len(pool_of(pets).focus("dogs and cats")) == 2


def test_the_lexical_side_finds_a_form_that_the_dense_side_cannot():
    rules = [f"word{number} {other}" for number in range(3) for other in ("monkeys", "drones")]
    index = RuleIndex(rules, FakeEnsemble(), rerank=False)
    dense = FakeEnsemble().encode(rules) @ FakeEnsemble().encode(["monkey"])[0]
    [scores] = index.scores(["monkey"])
    assert list(scores - dense > 0.01) == [True, False] * 3


def test_the_end_of_a_long_rule_and_of_a_long_text_both_count():
    filler = " ".join(f"filler{number}" for number in range(300))
    pool = pool_of([*RULES, f"{filler}. Keep off the glacier"])
    assert best(pool, "keep off the glacier") == "5"
    assert best(pool_of(), f"{filler}. Remove shoes in temples") == "3"


def test_rules_of_stop_words_or_no_words_still_rank():
    assert best(pool_of(["?!", "do not"]), "do not") == "2"


def test_the_cache_encodes_only_new_or_damaged_passages(tmp_path):
    encoder = FakeEnsemble()
    first = DiskCache(encoder, tmp_path).encode(RULES)
    encoder.encoded.clear()
    assert np.array_equal(DiskCache(encoder, tmp_path).encode([*RULES, "new"])[:4], first)
    assert encoder.encoded == ["new"]
    for file in tmp_path.glob("*/*/*"):
        file.write_bytes(file.read_bytes()[:-4])
    assert np.array_equal(DiskCache(encoder, tmp_path).encode(RULES), first)
    encoder.fingerprint = "other weights"
    DiskCache(encoder, tmp_path).encode(RULES)
    assert len(encoder.encoded) == 1 + 4 + 4


def test_the_cache_holds_no_texts_and_may_be_unwritable(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("LSCG_CACHE", str(tmp_path))
    pool_of().focus("a private text")
    assert len(list(tmp_path.glob("*/*/*"))) == len(RULES)
    monkeypatch.setenv("LSCG_CACHE", str(next(tmp_path.glob("*/*/*"))))
    with caplog.at_level(logging.WARNING):
        assert best(pool_of(), "tip waiters") == "4"
    assert caplog.text.count("cannot cache the index") == 1


def test_training_raises_held_out_recall_and_the_checkpoint_keeps_it(tmp_path):
    pool, path = pool_of(CODED), tmp_path / "filter.safetensors"
    # The same text again must not land on the other side.
    training = pool.train([*PAIRS, ("SIGN0, filler0!", "rule0")], path)
    assert (training.trained_texts, training.held_out_texts) == (64, 16)
    assert training.recall_before[1] < 0.5 < 0.9 < training.recall_after[1]
    assert pool_of(CODED, checkpoint=path).focus("sign3 other") == pool.focus("sign3 other")
    assert pool.train(PAIRS, path).recall_before == training.recall_before
    with pytest.raises(LscgError, match=r"trained on .*mpnet.*, not on other"):
        pool_of(checkpoint=path, encoders=["other"]).focus("a")


def test_a_checkpoint_of_format_1_opens():
    pool = pool_of(CODED, checkpoint=FIXTURES / "checkpoint-v1/rules.safetensors")
    assert [best(pool, f"sign{number} filler0") for number in range(8)] == list("12345678")


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: pool_of([]), "no rules"),
        (lambda: pool_of(["a", " "]), "rule 2 is blank"),
        (lambda: pool_of(["a", Rule("b", id="1")]), "2 rules have the id '1'"),
        (lambda: pool_of().focus("a", k=0), "at least 1"),
        (lambda: pool_of(checkpoint="missing"), "there is no checkpoint missing"),
        (lambda: pool_of(checkpoint=__file__).focus("a"), "as a rule filter"),
        (lambda: pool_of(CODED).train([("a", "9")], "x"), "pair 1: '9' is neither"),
        (lambda: pool_of(CODED).train(PAIRS[:9], "x"), "needs 10 different texts, and has 9"),
        (lambda: pool_of(CODED).train(PAIRS, "no/such/x"), "folder that exists"),
    ],
)
def test_mistakes_are_named(action, message):
    with pytest.raises(LscgError, match=message):
        action()
