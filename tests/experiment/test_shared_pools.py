"""Pools that sentences share, their prompts, and the statistics that allow for the sharing."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_1samp

from lscg.errors import LscgError
from lscg.strategies import Prompts, Steering
from pipeline import schemas
from pipeline.command import load_params
from pipeline.data.audit import count_mislabelled
from pipeline.data.pools import build_pools
from pipeline.data.shared_pools import build_shared_pools
from pipeline.rates import clustered_interval, interval
from pipeline.report.paired import paired_tests
from pipeline.tasks import grid_of
from tests.support import edit_params


def shared_pools(holdout, vocabulary, **changes):
    settings = {"sizes": [1, 10, 100], "sentences": 40, "count": 5, "checked": True, "seed": 1}
    return build_shared_pools(holdout, vocabulary, **settings | changes)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("sentences", [2, 23, 40, 1000])
def test_they_keep_the_sentences_and_labels_and_every_label_holds(holdout, corpus, seed, sentences):
    own = build_pools(holdout, corpus.vocabulary, sizes=[1], checked=True, seed=seed)[1]
    tables = shared_pools(holdout, corpus.vocabulary, seed=seed, sentences=sentences)
    columns = ["id", "sentence", "invalid"]
    for size, table in tables.items():
        schemas.POOL.validate(table)
        assert table[columns].equals(own[columns].head(sentences))
        assert set(table["words"].map(len)) == {size}
        assert set(table["words"].map(tuple).groupby(table["pool_id"]).nunique()) == {1}
        assert count_mislabelled(table) == 0


def test_each_pool_is_balanced_and_a_small_size_gets_more_pools(holdout, corpus):
    tables = shared_pools(holdout, corpus.vocabulary, sizes=[1, 10, 100, 200])
    assert [table["pool_id"].nunique() for table in tables.values()] == [20, 10, 5, 5]
    for table in tables.values():
        assert set(table.groupby("pool_id")["invalid"].mean()) == {0.5}
    assert tables[100].head(10)["pool_id"].nunique() == 5
    for inner, outer in zip(tables[100]["words"], tables[200]["words"], strict=True):
        assert set(inner) < set(outer)


def test_a_sentence_whose_words_are_in_every_valid_one_gets_a_pool_of_its_own():
    holdout = pd.DataFrame({"id": range(8), "split": "train", "sentence": "Dogs run."})
    holdout["concepts"] = [["dog", "run"]] * 8
    (table,) = shared_pools(holdout, ["owl", "elk", "yak"], sizes=[3], count=2).values()
    assert (count_mislabelled(table), table["invalid"].sum()) == (0, 4)


def test_a_size_beyond_the_corpus_is_named(holdout, corpus):
    with pytest.raises(LscgError, match=r"pools\.shared\.sizes has 9000, but the corpus has only"):
        shared_pools(holdout, corpus.vocabulary, sizes=[9000])


@pytest.mark.parametrize("template", ["simple", "cot", "judge", "jury", "extract"])
@pytest.mark.parametrize("pool_first", [True, False])
def test_prompts_share_their_pool_as_a_prefix(template, pool_first):
    steering = Steering(Prompts(), pool_first=pool_first)
    prompt = steering.ask_freely(
        template, sentence="Cats nap.", words=["elk", "yak"], opinions=[]
    ).prompt
    assert (prompt.index("elk") < prompt.index("Cats nap.")) == pool_first


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"pools.shared": None}, "shared pools need this under `pools`"),
        ({"pools.shared.sizes": [1, 100]}, r"sizes \[10\] not in pools.shared.sizes"),
        ({"pools.shared.sentences": 10}, "24 is more than pools.shared.sentences, which is 10"),
    ],
)
def test_a_grid_beyond_the_shared_pools_is_refused(workspace, changes, message):
    edit_params(workspace, {"word_checker.pools": "shared", **changes})
    with pytest.raises(LscgError, match=message):
        grid_of("word-checker", load_params())


POOLS = pd.Series(np.arange(200) % 5)


@pytest.mark.parametrize("right", [0, 100, 200])
def test_pools_that_agree_give_wilsons_interval(right):
    hits = pd.Series(np.arange(200) < right)
    assert clustered_interval(hits, POOLS, 0.95) == pytest.approx(interval(right, 200, 0.95))


def test_one_pool_says_nothing_of_others():
    assert clustered_interval(pd.Series([True, False]), pd.Series([3, 3]), 0.95) == (0, 1)


def test_the_interval_covers_the_truth_where_wilsons_does_not():
    generator = np.random.default_rng(1)
    covered = []
    for _ in range(400):
        hits = pd.Series(generator.random(200) < generator.beta(7, 3, size=5)[POOLS])
        bounds = clustered_interval(hits, POOLS, 0.95), interval(int(hits.sum()), 200, 0.95)
        covered.append([low <= 0.7 <= high for low, high in bounds])
    clustered, plain = np.mean(covered, axis=0)
    assert (0.92 < clustered < 0.99, plain < 0.75) == (True, True)


def paired(wins):
    """`wins` has, for each pool of 40, the sentences that only the first strategy gets right."""
    cell = pd.DataFrame({"id": range(200), "pool_id": POOLS, "invalid": True})
    cell = cell.assign(model="m", size=10, finish_reason="stop")
    second = cell.assign(strategy="second", verdict=cell["id"] // 5 >= np.array(wins)[POOLS])
    trials = pd.concat([cell.assign(strategy="first", verdict=True), second])
    baselines = cell.assign(strategy="always", verdict=True)
    (test,) = paired_tests(trials, baselines).itertuples()
    return test.p


def test_a_difference_in_one_pool_alone_is_not_significant():
    assert paired([20, 0, 0, 0, 0]) == pytest.approx(ttest_1samp([20, 0, 0, 0, 0], 0).pvalue)
    assert paired([4, 4, 4, 4, 4]) == pytest.approx(2 / 2**20)
    assert paired([0, 0, 0, 0, 0]) == 1
