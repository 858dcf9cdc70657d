import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from lscg.errors import LscgError
from lscg.focus import late as late_module
from lscg.focus.checkpoint import load_late, save_network
from lscg.focus.late import Late
from lscg.focus.late_network import LateNetwork
from lscg.focus.late_training import best_threshold, train_late
from lscg.pretrained import best_device
from tests.support import FIXTURES, BagOfWordsEncoder

ENCODER = BagOfWordsEncoder()
LEMMAS = [f"w{number}" for number in range(20)]
# The encoder gives a form no likeness to its lemma, so only training can.
MATCHES = {word: {lemma} for lemma in LEMMAS for word in (lemma, f"{lemma}s")}


def untrained():
    torch.manual_seed(0)
    network = LateNetwork(encoder=ENCODER.name, input_size=64, hidden_size=16, embedding_size=24)
    network.threshold.fill_(0.7)
    return network.to(best_device())


def train():
    network = untrained()
    settings = {"learning_rate": 0.01, "epochs": 30, "batch_size": 16, "hard_negatives": 3}
    return network, list(train_late(network, ENCODER, MATCHES, {"w1": 9}, seed=1, **settings))


@pytest.fixture(scope="module")
def network():
    return train()[0]


class Recording(BagOfWordsEncoder):
    def __init__(self):
        self.texts = []

    def encode(self, texts):
        self.texts += texts
        return super().encode(texts)


def test_training_teaches_forms_and_is_repeatable(network):
    assert Late(ENCODER, untrained(), LEMMAS).shortlist("W3s, w17!") == ["w17"]
    assert Late(ENCODER, network, LEMMAS).shortlist("W3s, w17!") == ["w17", "w3"]
    again, losses = train()
    assert losses[-1] < losses[0] / 10
    assert all(map(torch.equal, again.parameters(), network.parameters()))


def test_a_phrase_needs_its_words_together_and_in_order(network):
    late = Late(ENCODER, network, ["w1 w2", "w2 w1", "w1 w3", "w1-w2 w3 w4", "?!"])
    assert late.shortlist("w1 w2s w3") == ["w1 w2"]
    assert late.shortlist("") == late.shortlist("?!") == []


phrases = st.lists(st.sampled_from(LEMMAS[:5]), min_size=1, max_size=3).map(" ".join)


@given(st.lists(phrases, unique=True), st.lists(st.sampled_from(list(MATCHES)[:10]), max_size=12))
def test_scores_are_each_constraints_best_span_across_windows(network, pool, words):
    vectors = {word: network.project(ENCODER.encode([word]))[0] for word in list(MATCHES)[:10]}

    def best_span(phrase):
        spans = [words[at : at + len(phrase)] for at in range(len(words) - len(phrase) + 1)]
        pairs = [zip(span, phrase, strict=True) for span in spans]
        return max((min(float(vectors[a] @ vectors[b]) for a, b in p) for p in pairs), default=-2)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(late_module, "_WINDOW", 4)
        patch.setattr(late_module, "_REMEMBERED_WORDS", 3)
        scores = Late(ENCODER, network, pool).scores(" ".join(words))
    assert scores.tolist() == pytest.approx([best_span(text.split()) for text in pool], abs=1e-5)


def test_the_pool_and_each_word_of_the_texts_are_encoded_once(network):
    encoder = Recording()
    late = Late(encoder, network, LEMMAS)
    first, second = late.rank(["w1s w1s w2", "w2 w4s"], [["w4", "w1"], ["w1", "w4", "w2"]])
    assert (first.constraints, first.kept) == (["w1", "w4"], 1)
    assert (second.constraints, second.kept) == (["w2", "w4", "w1"], 2)
    assert encoder.texts == [*LEMMAS, "w1s", "w2", "w4s"]


def test_mistakes_are_named(network):
    with pytest.raises(LscgError, match="'w2' is not in the index"):
        Late(ENCODER, network, ["w1"]).rank(["w1"], [["w2"]])
    other = Recording()
    other.name = "other"
    with pytest.raises(LscgError, match="trained on bag-of-words, not on other"):
        Late(other, network, LEMMAS)
    with pytest.raises(LscgError, match="as a late-interaction filter"):
        load_late(FIXTURES / "checkpoint-v1/network.safetensors")


@given(st.lists(st.tuples(st.integers(0, 6), st.booleans()), min_size=1))
def test_no_threshold_is_more_accurate_and_none_sits_on_a_score(rows):
    scores, positive = np.array([s / 6 for s, _ in rows]), np.array([p for _, p in rows])
    threshold = best_threshold(scores, positive)
    best = max(np.sum((scores >= cut) == positive) for cut in [*scores, 2])
    assert np.sum((scores >= threshold) == positive) == best
    assert np.abs(scores - threshold).min() > 0.04


def test_a_checkpoint_keeps_the_scores_and_the_threshold(network, tmp_path):
    save_network(network, tmp_path / "late.safetensors")
    loaded = load_late(tmp_path / "late.safetensors")
    assert float(loaded.threshold) == pytest.approx(0.7)
    before, after = (Late(ENCODER, own, LEMMAS).scores("w3s w9") for own in (network, loaded))
    assert before.tolist() == after.tolist()


def test_a_checkpoint_of_format_1_opens():
    network = load_late(FIXTURES / "checkpoint-v1/late.safetensors")
    assert Late(ENCODER, network, LEMMAS).shortlist("w3s w17") == ["w17", "w3"]


@pytest.mark.slow
def test_inference_loads_no_stemmer_or_lemmatiser():
    program = "import sys, lscg.focus.late; print(*sys.modules)"
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    loaded = set(output.stdout.split())
    assert "lscg.words.normalise" in loaded
    assert not loaded & {"nltk", "simplemma", "lemminflect", "lscg.words.morphology"}
