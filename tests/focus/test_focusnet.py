import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
import skops.io
import torch
from hypothesis import given
from hypothesis import strategies as st

from lscg.errors import LscgError
from lscg.focus import checkpoint
from lscg.focus.embeddings import CachedEncoder
from lscg.focus.focusnet import FoCusNet, embed_pairs
from lscg.focus.head import Head, fit_forest, pair_features, threshold_for_recall
from lscg.focus.network import PADDING, Network, info_nce
from lscg.focus.retrieval import Retrieval
from lscg.focus.training import train_network
from tests.support import FIXTURES, BagOfWordsEncoder

WORDS = [f"w{number}" for number in range(30)]
ENCODER = BagOfWordsEncoder()


def train():
    generator = np.random.default_rng(0)
    draws = [generator.choice(WORDS, 3, replace=False).tolist() for _ in range(400)]
    examples = [(f"{a} {b}", words) for a, b, _ in draws for words in ([a], [a, b])]
    settings = {"learning_rate": 0.01, "temperature": 0.1, "epochs": 6, "batch_size": 32}
    network, history = train_network(
        ENCODER, examples[:700], examples[700:], embedding_size=24, seed=1, **settings
    )
    texts, pools = [f"{a} {b}" for a, b, _ in draws], [[a, other] for a, _, other in draws]
    pairs = pair_features(*embed_pairs(ENCODER, network, texts, pools), "concat_cosine")
    present = np.array([True, False] * len(draws))
    forest = fit_forest(pairs, present, trees=25, max_depth=3, min_samples_leaf=3, seed=1)
    return network, history, Head(forest, "concat_cosine", threshold=0.5)


@pytest.fixture(scope="module")
def trained():
    return train()


def kept(network, head):
    [ranking] = FoCusNet(ENCODER, network, head).rank(["w3 w17"], [WORDS])
    return set(ranking.constraints[: ranking.kept])


def test_training_learns_to_keep_the_words_that_are_present(trained):
    network, history, head = trained
    assert history[-1].validation_loss < history[0].validation_loss
    assert len(head.forest.estimators_) == 25
    assert kept(network, head) == {"w3", "w17"}
    assert kept(network, replace(head, threshold=0.0)) == set(WORDS)


def test_training_is_repeatable(trained):
    again = train()[0].state_dict()
    assert all(torch.equal(again[name], value) for name, value in trained[0].state_dict().items())


def test_pooling_is_the_papers_weighted_sum_whatever_the_order_and_padding():
    torch.manual_seed(0)
    network, words = Network(encoder="e", input_size=6, embedding_size=4), torch.randn(5, 6)
    chosen = words[[1, 3]]
    expected = (network.attention(chosen).softmax(dim=0) * network.word(chosen)).sum(dim=0)
    pooled = network.pool_words(words, torch.tensor([[1, 3, PADDING], [3, PADDING, 1]]))
    assert torch.allclose(pooled, expected / expected.norm(), atol=1e-6)


def test_info_nce_counts_rows_with_one_word_set_as_positives():
    vectors, denominator = torch.eye(2), math.log(math.exp(2) + 1)
    apart = info_nce(vectors, vectors, torch.tensor([0, 1]), temperature=0.5)
    together = info_nce(vectors, vectors, torch.tensor([0, 0]), temperature=0.5)
    assert [apart.item(), together.item()] == pytest.approx(
        [denominator - 2, denominator - 1], 1e-5
    )


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30), st.integers(1, 100))
def test_the_threshold_is_the_highest_that_reaches_the_recall(values, percent):
    scores = np.array(values)
    threshold = threshold_for_recall(scores, percent / 100)
    assert 100 * (scores >= threshold).sum() >= percent * len(scores)
    assert 100 * (scores > threshold).sum() < percent * len(scores)


def test_retrieval_keeps_the_nearest():
    many, few = Retrieval(ENCODER, top_k=2).rank(["w3 w17", "w1"], [WORDS, ["w9"]])
    assert (set(many.constraints[:2]), many.kept, few.kept) == ({"w3", "w17"}, 2, 1)


def test_another_encoders_embeddings_are_refused(trained):
    other = CachedEncoder("other", ["w1"], ENCODER.encode(["w1"]))
    with pytest.raises(LscgError, match="trained on bag-of-words, not on other"):
        FoCusNet(other, trained[0], trained[2]).rank(["w1"], [["w1"]])


def save(trained, folder):
    checkpoint.save_network(trained[0], folder / "network.safetensors")
    checkpoint.save_head(trained[2], folder / "head.skops")


def load(folder):
    network = checkpoint.load_network(folder / "network.safetensors")
    return network, checkpoint.load_head(folder / "head.skops")


def test_a_checkpoint_ranks_as_the_model_did(trained, tmp_path):
    save(trained, tmp_path)
    before = FoCusNet(ENCODER, trained[0], trained[2]).rank(["w1 w2"], [WORDS])
    assert FoCusNet(ENCODER, *load(tmp_path)).rank(["w1 w2"], [WORDS]) == before


def test_a_checkpoint_of_format_1_opens():
    assert kept(*load(FIXTURES / "checkpoint-v1")) == {"w3", "w17"}


@pytest.mark.parametrize(
    ("name", "loader"),
    [("network.safetensors", checkpoint.load_network), ("head.skops", checkpoint.load_head)],
)
def test_newer_damaged_and_pickled_checkpoints_are_refused(
    trained, tmp_path, monkeypatch, name, loader
):
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "FORMAT_VERSION", 2)
        save(trained, tmp_path)
    path = tmp_path / name
    with pytest.raises(LscgError, match="checkpoint format 2"):
        loader(path)
    for content in (path.read_bytes()[:200], pickle.dumps({"format_version": 1})):
        path.write_bytes(content)
        with pytest.raises(LscgError, match="cannot read"):
            loader(path)


def test_a_head_holding_an_unknown_type_is_refused(tmp_path):
    skops.io.dump({"format_version": 1, "forest": ENCODER}, tmp_path / "head.skops")
    with pytest.raises(LscgError, match="Untrusted"):
        checkpoint.load_head(tmp_path / "head.skops")
