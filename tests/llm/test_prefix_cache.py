import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from lscg.llm.embedded import attention, prefix_cache
from lscg.llm.embedded.prefix_cache import PrefixCache, can_share_prefixes

SIZES = {
    "vocab_size": 16,
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "initializer_range": 0.3,
    "bos_token_id": 0,
    "eos_token_id": 0,
}
SEQUENCES = st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=7), min_size=1, max_size=4)


def random_model(kind, **options):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **SIZES, **options)
    return transformers.AutoModelForCausalLM.from_config(config).eval()


@pytest.fixture(scope="module", params=["llama", "qwen3", "gpt2"])
def model(request):
    return random_model(request.param)


@torch.no_grad()
def alone(model, sequences):
    return torch.stack([model(torch.tensor([tokens])).logits[0, -1] for tokens in sequences])


@settings(max_examples=25)
@given(calls=st.lists(SEQUENCES, min_size=1, max_size=4))
def test_scores_equal_those_of_each_sequence_alone(model, calls):
    assert can_share_prefixes(model.config)
    cache = PrefixCache(model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(prefix_cache, "_PASS_TOKENS", 4)
        patch.setattr(prefix_cache, "_LONG_PROMPT_TOKENS", 3)
        patch.setattr(prefix_cache, "_GROWTH_SLOTS", 1)
        for sequences in calls:
            assert torch.allclose(cache.next_scores(sequences), alone(model, sequences), atol=1e-4)


@pytest.mark.parametrize("kind", ["llama", "qwen3", "gpt2"])
@pytest.mark.parametrize("start", [[], [3, 1, 2]])
def test_a_batch_that_decodes_attends_to_each_sequences_own_tokens_apart(kind, start, monkeypatch):
    model, splits, apart = random_model(kind), [], attention._apart
    sequences = [start + [first] * (2 + first % 3) for first in range(16)]
    longer = [[*own, 5] for own in sequences]
    expected = alone(model, longer)
    attention.use_grouped_attention(model)
    monkeypatch.setattr(attention, "_apart", lambda *own: splits.append(own[3]) or apart(*own))
    cache = PrefixCache(model)
    cache.next_scores(sequences)
    assert torch.allclose(cache.next_scores(longer), expected, atol=1e-4)
    assert (len(splits[-1].shared), splits[-1].own.shape) == (len(start), (16, 5))


@pytest.mark.parametrize("kind", ["llama", "qwen3", "gpt2"])
def test_replies_to_a_long_prompt_do_not_attend_to_another(kind, monkeypatch):
    model, splits, apart = random_model(kind), [], attention._apart
    prompts = [[1] * 300] * 8 + [[2] * 280] + [[3] * 260] * 7
    sequences = [[*prompt, 4 + number % 8, 0] for number, prompt in enumerate(prompts)]
    longer = [[*own, 5] for own in sequences]
    expected = alone(model, longer)
    attention.use_grouped_attention(model)
    cache = PrefixCache(model)
    cache.next_scores(sequences)
    monkeypatch.setattr(attention, "_apart", lambda *own: splits.append(own[3]) or apart(*own))
    assert torch.allclose(cache.next_scores(longer), expected, atol=1e-4)
    assert [(len(split.own), len(split.shared)) for split in splits[:3]] == [
        (8, 300),
        (1, 283),
        (7, 260),
    ]


@settings(max_examples=40)
@given(calls=st.lists(SEQUENCES, min_size=1, max_size=4))
def test_grouped_attention_gives_the_same_scores(calls):
    plain, model = random_model("llama"), random_model("llama")
    attention.use_grouped_attention(model)
    cache = PrefixCache(model)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(attention, "_LONG_PREFIX_SLOTS", 2)
        patch.setattr(attention, "_COPY_COST", 2)
        for sequences in calls:
            assert torch.allclose(cache.next_scores(sequences), alone(plain, sequences), atol=1e-4)


def test_shared_tokens_are_read_once_within_a_call_and_across_calls():
    model, read = random_model("llama"), []
    model.get_input_embeddings().register_forward_pre_hook(lambda _, ids: read.append(ids[0][0]))
    cache = PrefixCache(model)
    cache.next_scores([[1, 2, 3, 4], [1, 2, 3, 4], [1, 2, 5]])
    cache.next_scores([[1, 2, 6, 7]])
    assert [tokens.tolist() for tokens in read] == [[1, 2, 3, 4, 5], [6, 7]]


def test_an_interrupted_pass_does_not_spoil_the_next():
    def interrupt(*_):
        raise KeyboardInterrupt

    model = random_model("llama")
    cache = PrefixCache(model)
    cache.next_scores([[1, 2, 3]])
    hook = model.model.layers[1].register_forward_pre_hook(interrupt)
    with hook, pytest.raises(KeyboardInterrupt):
        cache.next_scores([[4, 5, 6]])
    sequences = [[1, 2, 3, 7], [4, 5, 6, 7]]
    assert torch.allclose(cache.next_scores(sequences), alone(model, sequences), atol=1e-4)


@pytest.mark.parametrize(("kind", "options"), [("mistral", {"sliding_window": 4}), ("bloom", {})])
def test_other_kinds_of_attention_are_left_to_transformers(kind, options):
    assert not can_share_prefixes(random_model(kind, **options).config)
