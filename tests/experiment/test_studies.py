import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.errors import LscgError
from pipeline.params.studies import Search
from pipeline.rates import score_verdicts
from pipeline.studies import search
from pipeline.studies.grounding import retrieval_indices, string_matches, with_candidates
from pipeline.studies.parsing import parsing_scores, score_extractions
from pipeline.studies.probes import hold_out_probes
from pipeline.studies.progress import Progress
from pipeline.studies.variants import CORPORA
from tests.support import BagOfWordsEncoder

WORDS = [f"w{number}" for number in range(12)]
COLUMNS = ["word", "text", "rank"]


def test_a_probes_word_and_text_are_never_trained_on():
    rows = [(word, f"{word} sense {rank}", rank) for word in WORDS for rank in (1, 0)]
    rows += [(word, "A Thing.", 2) for word in WORDS]
    hypernyms = pd.DataFrame([(word, "a thing", 0) for word in WORDS], columns=COLUMNS)
    definitions = pd.DataFrame(rows, columns=COLUMNS)
    probes, left = hold_out_probes(definitions, hypernyms, words=3, seed=1)
    specific = probes[probes["kind"] == "specific"]
    assert list(specific["text"]) == [f"{word} sense 0" for word in specific["word"]]
    assert list(probes["kind"].value_counts()) == [3, 3]
    others = set(WORDS) - set(probes["word"])
    assert set(left["text"]) == {f"{word} sense {rank}" for word in others for rank in (0, 1)}
    with pytest.raises(LscgError, match="only 12 words are defined"):
        hold_out_probes(definitions, hypernyms, words=12, seed=1)


def test_each_variant_gets_its_own_rows():
    rows = [("a b", ["a", "b"], "corpus"), ("a b", ["a"], "corpus"), ("a c", ["c"], "definition")]
    commonnet = pd.DataFrame(rows, columns=["text", "words", "source"])
    words = {name: list(corpus_of(commonnet)["words"]) for name, corpus_of in CORPORA.items()}
    assert words == {
        "default": [["a", "b"], ["a"], ["c"]],
        "no_attention": [["a"], ["b"], ["c"]],
        "commongen_only": [["a", "b"], ["a"]],
    }


@pytest.mark.parametrize("count", [2, 12])
def test_a_probe_has_its_word_first_among_distinct_candidates(count):
    probes = pd.DataFrame({"kind": "specific", "word": WORDS, "text": "w0"})
    probes = with_candidates(probes, WORDS, count=count, seed=1)
    assert [words[0] for words in probes["candidates"]] == WORDS
    assert {len(set(words)) for words in probes["candidates"]} == {count}
    assert string_matches(probes)[:, 0].tolist() == [1] + [0] * 11


def test_mri_counts_ranks_and_splits_ties_by_chance():
    probes = pd.DataFrame({"kind": ["specific"] * 3 + ["generic"]})
    others = list(range(1, 10))
    scores = np.array([[10, *others], [5.5, *others], [4.5, *others], [0] * 10])
    figures = retrieval_indices(probes, scores, confidence=0.95)
    assert (figures["specific_mri_1"], figures["specific_mri_5"]) == (1 / 3, 2 / 3)
    assert (figures["generic_mri_1"], figures["generic_mri_5"]) == (0.1, 0.5)
    assert (figures["specific_n"], figures["generic_n"]) == (3, 1)


def test_detection_rates():
    scores = score_verdicts([True] * 4 + [False] * 6, [True, False] * 5, confidence=0.95)
    expected = {"n": 10, "accuracy": 0.5, "precision": 0.4, "recall": 0.5, "f1": 4 / 9}
    assert scores == pytest.approx(expected | {"ci_low": 0.2366, "ci_high": 0.7634}, abs=1e-4)


@pytest.mark.parametrize(
    ("named", "expected"),
    [
        (["snow", "ski", "sun", "fun"], (0.5, 2 / 3)),
        (["skied", "ski", "snows"], (1, 2 / 3)),
        (["ski", "mountain"], (0.5, 1 / 3)),
        (["ski", "the snow is deep"], (0.5, 1 / 3)),
        ([], (0, 0)),
    ],
)
def test_parsing_precision_and_recall(named, expected):
    assert parsing_scores(named, ["snow", "ski", "sun"], ["snow", "mountain", "ski"]) == expected


def test_parsing_distributions_count_every_sentence():
    rows = pd.DataFrame(
        [
            (["dog"], ["dog", "cat"], "dog"),
            (["dog", "run"], ["dog", "cat"], "dog, cat, cow"),
            (["dog"], ["dog"], "I could not say"),
            (["dog"], [], ""),
        ],
        columns=["binding", "shortlist", "reply"],
    )
    scores = score_extractions(rows.assign(finish_reason="stop", answer_mode="constrained"))
    assert (scores["precision"], scores["recall"]) == pytest.approx((1 / 3, 0.375))
    assert (scores["n"], scores["unparsed"], scores["shortlisted"]) == (4, 0.25, 1.25)
    assert scores["words_per_sentence"] == {"1": 0.75, "2": 0.25}
    assert list(scores["precision_distribution"].values()) == [0.5, 0.25, 0, 0, 0.25]
    assert list(scores["recall_distribution"].values()) == [0.5, 0, 0.25, 0, 0.25]


@given(st.lists(st.lists(st.sampled_from(WORDS[:4]), min_size=1, unique=True)))
def test_no_word_set_is_in_two_folds(extra):
    sets = [[word] for word in WORDS[:4]] + extra
    folds = search.grouped_folds(sets, folds=4, seed=1)
    assert sorted(row for _, held in folds for row in held) == list(range(len(sets)))
    for train, held in folds:
        assert not {frozenset(sets[r]) for r in train} & {frozenset(sets[r]) for r in held}


def test_a_stopped_search_resumes_until_its_inputs_change(tmp_path, monkeypatch):
    pairs = [(a, b) for a in WORDS for b in WORDS if a < b]
    commonnet = pd.DataFrame({"text": map(" ".join, pairs), "words": pairs, "part": "train"})
    settings = Search(
        folds=2,
        share=1,
        epochs=8,
        network={"embedding_size": [16], "learning_rate": [1e-6, 0.03], "temperature": [0.1]},
        forest={"trees": [1], "max_depth": [1], "min_samples_leaf": [1]},
        seed=1,
    )
    data, trainings, real = tmp_path / "data", [], search.train_on
    data.write_text("first")

    def train_on(*arguments):
        trainings.append(arguments)
        if len(trainings) == 4:
            raise KeyboardInterrupt
        return real(*arguments)

    def run(folder):
        progress = Progress(tmp_path / folder, [data])
        return search.search_network(commonnet, BagOfWordsEncoder(), settings, 16, progress)

    monkeypatch.setattr(search, "train_on", train_on)
    with pytest.raises(KeyboardInterrupt):
        run("stopped")
    next((tmp_path / "stopped").iterdir()).write_text("[0.")
    slow, fast = run("stopped")
    assert len(trainings) == 4 + 2
    assert fast["accuracy"] > slow["accuracy"] + 0.3
    assert run("clean") == [slow, fast]
    data.write_text("second")
    run("stopped")
    assert len(trainings) == 6 + 4 + 4
