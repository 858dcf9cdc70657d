"""Stored replies are reused until DECODING_VERSION changes, so it must when the replies do.

If a change to the engine fails this test, raise the version and record the new replies under it.
"""

import pytest

from lscg.llm.embedded import DECODING_VERSION
from lscg.llm.embedded.engine import EmbeddedEngine
from lscg.llm.protocol import Request
from pipeline import engines
from pipeline.params import Model

PROMPT = "What is the capital of France? </s>"
REQUESTS = [
    Request(PROMPT, 0, 8),
    Request(PROMPT, 0.8, 8, seed=13, repeat=1),
    Request(PROMPT, 0, 8, banned=("paris", "the", "france")),
    Request(PROMPT, 0.8, 8, choices=("True", "False")),
    Request(PROMPT, 0, 8, examples=(("What is the capital of Italy?", "Rome"),)),
]
REPLIES = {
    1: {
        "HuggingFaceTB/SmolLM2-135M-Instruct": [
            "The capital of France is Paris.",
            "The capital of France is Paris. As",
            "I'm sorry for any confusion, but",
            "True",
            "Paris",
        ],
        "google/flan-t5-small": ["France", "", "", "False", "France"],
    }
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["HuggingFaceTB/SmolLM2-135M-Instruct", "google/flan-t5-small"])
def test_this_version_gives_the_replies_that_were_recorded(name):
    replies = dict(EmbeddedEngine(name, float32=True).generate(REQUESTS))
    assert [replies[at].text for at in range(len(REQUESTS))] == REPLIES[DECODING_VERSION][name]


def test_a_later_version_has_a_key_of_its_own(monkeypatch):
    monkeypatch.setattr(engines, "_precision_suffix", lambda _: "#int8")
    for version, identity in ((1, "embedded:m#int8"), (2, "embedded:m#int8~2")):
        monkeypatch.setattr(engines, "DECODING_VERSION", version)
        assert engines.identity_of(Model(name="m", engine="embedded", max_tokens=1)) == identity
