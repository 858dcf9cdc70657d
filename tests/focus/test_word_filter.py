import shutil

import pytest

from lscg import LscgError, WordFilter
from lscg.focus import encoder
from tests.support import FIXTURES, BagOfWordsEncoder

WORDS = [f"w{number}" for number in range(20)]
FOCUSNET = FIXTURES / "checkpoint-v1"


@pytest.fixture(autouse=True)
def encoded(monkeypatch):
    texts = []

    class Recording(BagOfWordsEncoder):
        def encode(self, batch):
            texts.extend(batch)
            return super().encode(batch)

    monkeypatch.setattr(encoder, "FrozenEncoder", lambda name: Recording())
    return texts


@pytest.fixture(params=["late", "focusnet"])
def checkpoint(request, tmp_path):
    shutil.copy(FOCUSNET / "late.safetensors", tmp_path / "network.safetensors")
    return tmp_path if request.param == "late" else FOCUSNET


def test_a_checkpoint_shortlists_and_encodes_its_words_once(checkpoint, encoded):
    words = WordFilter([*WORDS, " w3 ", ""], checkpoint=str(checkpoint))
    assert sorted(words.shortlist("w3 w17")) == ["w17", "w3"]
    assert "w5" in words.shortlist("w5")
    assert words.shortlist(" \n") == []
    assert encoded.count("w9") == 1


def test_bad_arguments_name_their_cause(tmp_path):
    with pytest.raises(TypeError, match="a list of words"):
        WordFilter("banned.txt", checkpoint=FOCUSNET)
    with pytest.raises(LscgError, match="list is empty"):
        WordFilter([" "], checkpoint=FOCUSNET)
    with pytest.raises(LscgError, match="is not a folder with a network"):
        WordFilter(WORDS, checkpoint=FOCUSNET / "network.safetensors")
    shutil.copy(FOCUSNET / "network.safetensors", tmp_path)
    with pytest.raises(LscgError, match="as a late-interaction filter"):
        WordFilter(WORDS, checkpoint=tmp_path)
