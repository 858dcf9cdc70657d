"""The test sentences, their pools, CommonNet and the audit of all three."""

from collections import Counter

import pandas as pd
import pytest

from lscg.errors import LscgError
from lscg.words.wordlist import WordList, entries_in
from pipeline import schemas
from pipeline.data.audit import count_leaks, count_mislabelled, share_of_sets_seen
from pipeline.data.commonnet import build_commonnet
from pipeline.data.holdout import draw_sentences
from pipeline.data.pools import build_pools
from pipeline.data.sources.corpus import Definition, Sentence
from pipeline.filters.focusnet_pairs import draw_pairs
from pipeline.tables import write_table


def pools_of(holdout, vocabulary, sizes=(1, 5, 100), checked=True, seed=1):
    return build_pools(holdout, vocabulary, sizes=sizes, checked=checked, seed=seed)


def commonnet_of(sentences, definitions=(), test=(), rows="all"):
    return build_commonnet(
        pd.DataFrame(sentences),
        pd.DataFrame(definitions, columns=Definition._fields),
        test,
        definition_rows=rows,
        validation_share=0.1,
        seed=1,
    )


def test_test_sentences_are_distinct_and_come_from_both_splits():
    rows = [Sentence("train", f"Dog {n}", ("dog",)) for n in range(8)]
    rows += [Sentence("dev", f"dog {n} .", ("dog",)) for n in range(4)]
    drawn = draw_sentences(rows, count=8, seed=1, distinct=True)
    assert Counter(row.split for row in drawn) == {"train": 4, "dev": 4}
    assert sorted(row.sentence[4] for row in drawn) == list("01234567")
    assert draw_sentences(rows[::-1], count=8, seed=1, distinct=True) == drawn
    with pytest.raises(LscgError, match="dev split runs out after 4"):
        draw_sentences(rows, count=10, seed=1, distinct=True)


def test_pools_are_nested_and_share_sentences_and_labels(holdout, corpus):
    pools = pools_of(holdout, corpus.vocabulary)
    for small, large in [(1, 5), (5, 100)]:
        shared = ["id", "sentence", "invalid"]
        assert pools[small][shared].equals(pools[large][shared])
        for inner, outer in zip(pools[small]["words"], pools[large]["words"], strict=True):
            assert (len(inner), len(outer)) == (small, large)
            assert set(inner) < set(outer)
    assert count_mislabelled(pd.concat(pools.values())) == 0


def test_every_four_rows_hold_both_labels_of_both_splits(holdout, corpus):
    pool = pools_of(holdout, corpus.vocabulary)[5]
    rows = pool.merge(holdout[["id", "split"]])[["split", "invalid"]]
    assert all(len(rows[start : start + 4].drop_duplicates()) == 4 for start in range(0, 40, 4))


def test_an_invalid_pool_holds_some_but_not_all_concepts_anywhere_in_it(holdout, corpus):
    rows = pools_of(holdout, corpus.vocabulary)[100].merge(holdout[["id", "concepts"]])
    invalid = list(rows[rows["invalid"]].itertuples())
    assert all(set() < set(row.binding) < set(row.concepts) for row in invalid)
    assert len({row.words.index(row.binding[0]) for row in invalid}) > 10


def test_the_seed_changes_the_pools_and_other_sizes_do_not(holdout, corpus):
    pool = pools_of(holdout, corpus.vocabulary)[5]
    assert pools_of(holdout, corpus.vocabulary, sizes=[5, 7])[5].equals(pool)
    assert not pools_of(holdout, corpus.vocabulary, seed=2)[5].equals(pool)


def test_a_sentence_without_its_concepts_is_valid_and_the_balance_holds(holdout, corpus):
    holdout.loc[:5, "sentence"] = "Nothing of the kind."
    pool = pools_of(holdout, corpus.vocabulary)[1]
    assert not pool[pool["id"] <= 5]["invalid"].any()
    assert pool["invalid"].sum() == 20


def test_unchecked_pools_are_caught_by_the_audit(holdout):
    holdout = holdout.assign(sentence="Geese swam home.", concepts=[("home", "swim")] * 40)
    vocabulary = ["goose", "home", "swim", "plum"]
    assert count_mislabelled(pools_of(holdout, vocabulary, sizes=[2], checked=False)[2]) == 20
    with pytest.raises(LscgError, match="goes up to 2, but the corpus has only 1 words"):
        pools_of(holdout, vocabulary, sizes=[2])


def test_commonnet_has_one_subset_of_each_size_per_concept_set():
    concepts = ("dog", "park", "run", "sun")
    table = commonnet_of([Sentence("train", text, concepts) for text in ("One.", "Two.")])
    one, two = (sorted(rows["words"], key=len) for _, rows in table.groupby("text"))
    assert one == two
    assert [len(words) for words in one] == [1, 2, 3, 4]


def test_test_and_validation_sentences_are_not_trained_on(corpus):
    test = [row.sentence.upper().replace(".", " !") for row in corpus.sentences[:20]]
    definitions = [Definition("dog", row.sentence, 0) for row in corpus.sentences]
    assert count_leaks(test, commonnet_of(corpus.sentences)["text"]) == 20
    table = commonnet_of(corpus.sentences, definitions, test)
    assert count_leaks(test, table["text"]) == 0
    train, validation = (set(rows["text"]) for _, rows in table.groupby("part"))
    assert (len(train), len(validation), train & validation) == (171, 19, set())


def test_a_concept_set_is_seen_only_as_a_whole():
    training = pd.Series([["a", "b"], ["c"], ["d"]])
    assert share_of_sets_seen(pd.Series([["b", "a"], ["c", "d"]]), training) == 0.5


def test_every_word_gets_a_definition_before_any_gets_two(corpus):
    definitions = [Definition(w, f"{w} {rank}", rank) for w in "abc" for rank in range(3)]
    table = commonnet_of(corpus.sentences, definitions, rows=4)
    assert sorted(text[-1] for text in table[table["source"] == "definition"]["text"]) == [*"0001"]


def test_the_heads_pairs_are_rightly_labelled_and_from_one_part(corpus):
    table = commonnet_of(corpus.sentences)
    pairs = draw_pairs(table, corpus.vocabulary, part="validation", limit=15, seed=1)
    assert len(pairs) == 15
    assert set(pairs) < set(table[table["part"] == "validation"]["text"])
    for sentence, (present, absent) in pairs.items():
        assert entries_in(WordList([present, absent], match="stem"), sentence) == {present}


@pytest.mark.parametrize(
    "change",
    [
        {"words": [["a", "a"]]},
        {"binding": [["z"]]},
        {"binding": [[]]},
        {"invalid": [1]},
        {"sentence": [""]},
        {"extra": [1]},
    ],
)
def test_a_table_that_breaks_its_schema_is_not_written(tmp_path, change):
    good = {"id": [0], "sentence": ["a"], "words": [["a"]], "binding": [["a"]], "invalid": [True]}
    write_table(pd.DataFrame(good), tmp_path / "good.parquet", schemas.POOL)
    with pytest.raises(LscgError, match="not a valid pool table"):
        write_table(pd.DataFrame(good | change), tmp_path / "bad.parquet", schemas.POOL)
    assert not (tmp_path / "bad.parquet").exists()
