"""Larger pools, the late filter's training words, and the baselines."""

import pandas as pd

from lscg.words.normalise import words_of
from pipeline.data.audit import count_mislabelled
from pipeline.data.pools import build_pools
from pipeline.data.sources.lemmas import extra_words
from pipeline.filters.baselines import baseline_verdicts
from pipeline.filters.late_data import (
    choose_unseen,
    count_words,
    training_matches,
    unseen_pools,
    validation_pools,
)
from pipeline.tasks import word_pools

COMMONNET = pd.DataFrame(
    [
        ("Dogs chase dogs.", ["dog"], "train"),
        ("Dogs chase dogs.", ["chase", "dog"], "train"),
        ("A heron waded.", ["heron"], "validation"),
        ("A heron waded.", ["wade"], "validation"),
        ("The owl slept.", ["owl"], "validation"),
    ],
    columns=["text", "words", "part"],
)


def test_extra_words_are_plain_new_and_the_same_in_any_order():
    lemmas = ["dog", "hot_dog", "ox", "3rd", "heron", "owl", "wren", "owl"]
    assert extra_words(lemmas, ["dog"], count=9) == ["heron", "owl", "wren"]
    assert extra_words(lemmas, [], count=2) == extra_words(lemmas[::-1], [], count=2)
    assert extra_words(lemmas, [], count=0) == []


def test_extra_words_are_checked_too_and_leave_smaller_pools_alone(holdout, corpus):
    # The sentences' own inflected words are the hardest fillers.
    own = {word for text in holdout["sentence"] for word in words_of(text)}
    extra = sorted(own.difference(corpus.vocabulary))
    settings, size = {"checked": True, "seed": 1}, len(corpus.vocabulary) + 20
    before = build_pools(holdout, corpus.vocabulary, sizes=[100], **settings)
    after = build_pools(
        holdout, corpus.vocabulary, sizes=[100, size], extra_words=extra, **settings
    )
    assert after[100].equals(before[100])
    assert count_mislabelled(after[size]) == 0
    for small, large in zip(after[100]["words"], after[size]["words"], strict=True):
        assert set(small) < set(large)
        assert len(set(large).intersection(extra)) > 20


def test_only_training_sentences_are_counted_and_each_once():
    assert count_words(COMMONNET) == {"dogs": 2, "chase": 1}


def test_an_unseen_word_is_left_out_with_all_its_forms():
    matches = training_matches(["swam", "swimming", "swim", "dogs", "dog"], unseen=["swim"])
    assert matches == {"dog": {"dog", "dogs"}, "dogs": {"dog", "dogs"}}
    assert training_matches(["dig", "dog"], unseen=["dug"]) == {"dog": {"dog"}}


def test_the_threshold_is_set_on_validation_sentences(corpus):
    pools = validation_pools(
        COMMONNET, corpus.vocabulary, [], unseen=["owl", "heron"], size=10**6, seed=1
    )
    assert sorted(pools["sentence"]) == ["A heron waded.", "The owl slept."]
    assert sorted(pools["invalid"]) == [False, True]
    assert not {"owl", "heron"} & set().union(*pools["words"])
    assert len(pools["words"][0]) > len(corpus.vocabulary) / 2


def test_unseen_pools_hold_nothing_else(holdout, corpus):
    unseen = choose_unseen(corpus.vocabulary, share=0.2, seed=1)
    assert len(unseen) == round(len(corpus.vocabulary) / 5)
    pools = unseen_pools(holdout, unseen, sizes=[50, 1000], seed=1)
    assert list(pools) == [50]
    assert set().union(*pools[50]["words"]) <= set(unseen)
    assert abs(2 * pools[50]["invalid"].sum() - len(pools[50])) <= 1 < len(pools[50])
    assert count_mislabelled(pools[50]) == 0
    assert unseen_pools(holdout, [], sizes=[1], seed=1) == {}


def test_baselines_and_the_oracle():
    pools = pd.DataFrame(
        [
            (7, "Dogs swam home.", ["swim", "fig", "dog"], ["dog", "swim"], True),
            (3, "A fig fell.", ["swim", "fig", "dog"], ["fig"], True),
            (5, "A fig fell.", ["swim", "plum", "dog"], [], False),
        ],
        columns=["id", "sentence", "words", "binding", "invalid"],
    )
    shortlists = pd.DataFrame({"id": [3, 5, 7], "kept": [[], ["plum"], ["dog"]]})
    verdicts = baseline_verdicts(pools, {"late": shortlists}).groupby("strategy")["verdict"]
    assert verdicts.agg(list).to_dict() == {
        "always_invalid": [True, True, True],
        "exact_match": [False, True, False],
        "string_checker": [True, True, False],
        "late_alone": [True, False, True],
    }
    assert word_pools._shortlists("oracle", pools) == [["swim", "dog"], ["fig"], []]
