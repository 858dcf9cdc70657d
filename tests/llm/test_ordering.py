from hypothesis import given
from hypothesis import strategies as st

from lscg.llm.ordering import cache_order
from lscg.llm.protocol import Request


def ordered(prompts, concurrency):
    return cache_order([Request(prompt, 0, 1) for prompt in prompts], concurrency)


@given(st.lists(st.text("ab", max_size=8)), st.integers(1, 5))
def test_each_request_is_sent_once(prompts, concurrency):
    assert sorted(ordered(prompts, concurrency)) == list(range(len(prompts)))


def test_prompts_that_start_alike_go_in_successive_waves():
    opening = "An instruction that is common to all of the prompts, and long. "
    prompts = [f"{opening}{letter * 9} {word}" for letter in "abcd" for word in "123"]
    sent = " ".join(prompts[at][-3] + prompts[at][-1] for at in ordered(prompts, 2))
    assert sent == "a1 b1 a2 b2 a3 b3 c1 d1 c2 d2 c3 d3"
