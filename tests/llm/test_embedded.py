import re
from dataclasses import replace

import pytest
import torch

from lscg.errors import LscgError
from lscg.llm.embedded.engine import EmbeddedEngine
from lscg.llm.embedded.precision import Precision
from lscg.llm.embedded.sampling import SeededSampler
from lscg.llm.protocol import LENGTH, STOP, TOO_LONG, Request
from pipeline.engines import identity_of
from pipeline.params import Model

pytestmark = pytest.mark.slow

CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module", params=["google/flan-t5-small", CHAT_MODEL])
def engine(request):
    return EmbeddedEngine(request.param, float32=True)


def answers(engine, *requests):
    return [reply for _, reply in sorted(engine.generate(requests), key=lambda pair: pair[0])]


def test_choices_bind_the_reply_and_follow_the_model(engine):
    choices = ("blue", "a bicycle")
    sky, poem = answers(
        engine,
        Request("What colour is the sky? Answer in one lower-case word.", 0, 50, choices),
        Request("Write a poem.", 1, 1, ("True", "False")),
    )
    assert (sky.text, sky.finish_reason) == ("blue", STOP)
    assert (poem.text, poem.finish_reason) in [("True", STOP), ("False", STOP)]


def test_a_reply_depends_on_its_repeat_and_not_on_its_batch(engine):
    stories = [Request("Name some odd things.", 1.5, 8, repeat=repeat) for repeat in range(3)]
    longer = Request("Tell a long and winding story about a goose and a tractor.", 1.0, 8)
    batched = [reply.text for reply in answers(engine, *stories, longer)[:3]]
    assert batched == [answers(engine, story)[0].text for story in stories]
    assert len(set(batched)) == 3


def test_a_cut_off_reply_says_so(engine):
    [reply] = answers(engine, Request("Write a long story about a goose.", 0, 3))
    assert (reply.finish_reason, reply.completion_tokens) == (LENGTH, 3)


def test_a_long_prompt_is_recorded_and_not_cut(engine):
    long, short = answers(
        engine, Request("dog " * engine.context_window, 0, 2), Request("Say hi.", 0, 2)
    )
    assert (long.finish_reason, long.text) == (TOO_LONG, "")
    assert long.prompt_tokens > engine.context_window
    assert short.text


def test_control_tokens_in_a_prompt_stay_text(engine):
    end_token = engine._tokenizer.eos_token
    plain, injected = answers(engine, Request("a b", 0, 1), Request(f"a {end_token} b", 0, 1))
    assert injected.prompt_tokens - plain.prompt_tokens > 2


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(LscgError, match=f"cannot load the model '{tmp_path}'"):
        EmbeddedEngine(str(tmp_path))


def test_sampling_follows_the_tempered_softmax():
    requests = [Request("x", 0.5, 1, repeat=repeat) for repeat in range(4000)]
    logits = torch.tensor([1.0, 0.0, 0.5, -torch.inf])
    picks = SeededSampler(requests)(None, logits.repeat(4000, 1)).argmax(dim=1)
    shares = picks.bincount(minlength=4) / 4000
    assert torch.allclose(shares, (logits / 0.5).softmax(dim=0), atol=0.025)


@pytest.mark.parametrize(
    ("prompt", "banned"),
    [("What colour is the sky?", "blue"), ("Repeat the word: Kilimanjaro", "kilimanjaro")],
)
def test_a_ban_holds_for_its_own_request_only(engine, prompt, banned):
    request = Request(prompt, 0, 16)
    replies = answers(engine, request, replace(request, banned=(banned,)))
    said = [bool(re.search(rf"\b{banned}\b", reply.text, re.IGNORECASE)) for reply in replies]
    assert said == [True, False]


def test_examples_reach_the_model_as_text(engine):
    end_token = engine._tokenizer.eos_token
    bare, plain, injected = answers(
        engine,
        Request("a", 0, 1),
        Request("a", 0, 1, examples=(("b", "c d"),)),
        Request("a", 0, 1, examples=(("b", f"c {end_token} d"),)),
    )
    assert bare.prompt_tokens < plain.prompt_tokens < injected.prompt_tokens - 2


def test_more_requests_than_a_batch_holds_get_the_replies_of_plain_generate(monkeypatch):
    engine = EmbeddedEngine(CHAT_MODEL, batch_size=2, float32=True)
    examples = (("Capital of Italy?", "Rome"),)
    requests = [
        Request(prompt, temperature, 6, examples=examples)
        for prompt in ("Capital of France?", "Tell me a story.")
        for temperature in (0, 0.8)
    ]
    shared = [(reply.text, reply.finish_reason) for reply in answers(engine, *requests)]
    monkeypatch.setattr("lscg.llm.embedded.engine.can_share_prefixes", lambda _: False)
    assert shared == [(reply.text, reply.finish_reason) for reply in answers(engine, *requests)]
    assert (shared[0], shared[2][1]) == (("Paris", STOP), LENGTH)


def test_the_fastest_precision_stays_close_to_float32():
    fast, exact = EmbeddedEngine(CHAT_MODEL), EmbeddedEngine(CHAT_MODEL, float32=True)
    tokens = exact.tokenise(Request("A baker pulls warm loaves from the oven before dawn.", 0, 1))
    sequences = [tokens[:end] for end in range(1, len(tokens))]
    ours, theirs = (each._cache.next_scores(sequences).log_softmax(1) for each in (fast, exact))
    assert (theirs.exp() * (theirs - ours)).sum(dim=1).mean() < 0.05


def test_the_store_tells_precisions_apart(monkeypatch):
    def identity(name, precision):
        monkeypatch.setattr("lscg.llm.embedded.precision._fastest_on_cpu", lambda: precision)
        return identity_of(Model(name=name, engine="embedded", max_tokens=1))

    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    on_cpus = [Precision.FLOAT32, Precision.INT8, Precision.INT7]
    assert len({identity(CHAT_MODEL, precision) for precision in on_cpus}) == 3
    assert identity("google/flan-t5-small", Precision.INT8) == "embedded:google/flan-t5-small"
