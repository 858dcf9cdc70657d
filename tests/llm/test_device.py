"""The embedded engine on this machine's best device, which is a GPU where there is one.

The models are trained here, so that these tests also run on a host that can download nothing.
"""

from dataclasses import replace
from itertools import product

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

from lscg.llm.embedded.engine import EmbeddedEngine
from lscg.llm.embedded.precision import Precision
from lscg.llm.protocol import LENGTH, STOP, Request
from lscg.llm.scoring_models import SurprisalModel
from lscg.pretrained import best_device
from lscg.rules.judge.reader import Reader

pytestmark = pytest.mark.slow

COLOURS, ANIMALS = ["red", "green", "blue"], ["cat", "dog", "hen"]
TOKENS = ["<end>", "<unknown>", "and", "so", "a", *COLOURS, *ANIMALS]
# A reply needs both ends of its prompt, which is long enough to be read in a pass of its own.
TAUGHT = {
    f"{colour} {'and ' * 70}{animal} so": f"a {colour} {animal}"
    for colour, animal in product(COLOURS, ANIMALS)
}
PROMPT = next(iter(TAUGHT))
SIZES = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
DECODER = {"intermediate_size": 128, "num_key_value_heads": 2}
KINDS = {
    "granite": DECODER,
    "smollm3": DECODER,
    "t5": {"d_ff": 128, "num_decoder_layers": 2, "dropout_rate": 0.0, "decoder_start_token_id": 0},
}
decoders_only = pytest.mark.parametrize("folder", ["granite", "smollm3"], indirect=True)


def ids(texts):
    return torch.tensor([[TOKENS.index(word) for word in text.split()] for text in texts])


def trained(kind):
    torch.manual_seed(0)
    special = dict.fromkeys(["bos_token_id", "eos_token_id", "pad_token_id"], 0)
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(TOKENS), **special, **SIZES, **KINDS[kind]
    )
    inputs, labels = ids(TAUGHT), ids(f"{reply} <end>" for reply in TAUGHT.values())
    if config.is_encoder_decoder:
        model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    else:
        model = transformers.AutoModelForCausalLM.from_config(config)
        unscored = torch.full_like(inputs, -100)
        inputs, labels = (torch.cat([start, labels], dim=1) for start in (inputs, unscored))
    device = best_device()
    optimiser = torch.optim.Adam(model.to(device).parameters(), lr=0.002)
    for _ in range(1000):
        loss = model(input_ids=inputs.to(device), labels=labels.to(device)).loss
        if loss < 0.02:
            return model
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    pytest.fail(f"{kind} did not learn its replies")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(TOKENS)}, "<unknown>"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<end>")
    root = tmp_path_factory.mktemp("models")
    for kind in KINDS:
        trained(kind).bfloat16().save_pretrained(root / kind)
        tokenizer.save_pretrained(root / kind)
    return root


@pytest.fixture(params=KINDS)
def folder(saved, request):
    return str(saved / request.param)


@pytest.fixture(params=[False, True], ids=["fastest", "float32"])
def engine(folder, request):
    return EmbeddedEngine(folder, batch_size=4, float32=request.param)


def answers(engine, *requests):
    return [reply for _, reply in sorted(engine.generate(requests), key=lambda pair: pair[0])]


def test_a_model_gives_the_replies_that_it_was_taught(engine):
    replies = answers(engine, *(Request(prompt, 0, 8) for prompt in TAUGHT), Request(PROMPT, 0, 2))
    assert [(reply.text, reply.finish_reason) for reply in replies] == [
        *((text, STOP) for text in TAUGHT.values()),
        ("a red", LENGTH),
    ]
    assert engine._model.device.type == best_device().type
    assert (engine._model.dtype == torch.bfloat16) == (engine.precision is Precision.CHECKPOINT)


def test_choices_bind_and_are_weighed(engine):
    chosen, weighed = answers(
        engine,
        Request(PROMPT, 0, 8, ("a blue dog", "a red hen")),
        Request(PROMPT, 0, 8, ("dog", "a"), weighed=True),
    )
    assert chosen.text == "a red hen"
    assert weighed.shares == pytest.approx((0, 1), abs=0.05)


def test_a_ban_holds_for_its_own_request_only(engine):
    request = Request(PROMPT, 0, 8)
    replies = answers(engine, request, replace(request, banned=("red",)))
    assert ["red" in reply.text for reply in replies] == [True, False]


def test_a_sample_depends_on_its_repeat_and_not_on_its_batch(folder):
    engine = EmbeddedEngine(folder, float32=True)
    requests = [Request(PROMPT, 5, 4, repeat=repeat) for repeat in range(6)]
    batched = [reply.text for reply in answers(engine, *requests)]
    assert batched == [answers(engine, request)[0].text for request in requests]
    assert len(set(batched)) > 3


@decoders_only
def test_the_judges_states_and_a_surprisal_are_those_of_plain_float32_on_a_cpu(folder):
    tokens = ids([f"{PROMPT} a red dog"])
    plain = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    with torch.no_grad():
        expected = plain(tokens, labels=tokens, output_hidden_states=True)
    places = [3, 70, 75]
    [states] = Reader(folder, [1]).states([[tuple(tokens[0, : at + 1].tolist()) for at in places]])
    assert torch.cosine_similarity(states[0], expected.hidden_states[1][0, places]).min() > 0.999
    scorer = SurprisalModel(folder)
    [nats] = scorer.scores([scorer.encode(f"{PROMPT} a red dog")])
    assert nats == pytest.approx(expected.loss.item() * (tokens.shape[1] - 1), rel=0.01)
