import pytest
import torch

from lscg.errors import LscgError
from lscg.llm.decoding import SeededSampler
from lscg.llm.embedded import EmbeddedEngine
from lscg.llm.protocol import LENGTH, STOP, TOO_LONG, Request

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
