import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.llm.answers import parse_verdict, parse_words

chatter = st.text(st.characters(exclude_characters="<"), max_size=40)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<answer>True</answer>", True),
        ("So: <ANSWER> **false** </ANSWER>.", False),
        ("False.", False),
        ('{ "answer": "True" }', True),
        ("I put it between <answer> tags: <answer>True</answer>", True),
        ("<answer>True</answer> No, wait. <answer>False</answer>", False),
        ("maybe <answer>True</answer></think><answer>False</answer>", False),
        ("<think><answer>True</answer></think> I am unsure.", None),
        ("<think>so far <answer>True</answer>", None),
        ("<answer>True or False</answer>", None),
        ("It is not True that it does.", None),
        ("<answer>True", None),
        ("", None),
    ],
)
def test_verdicts(text, expected):
    assert parse_verdict(text) is expected


@given(st.text(max_size=40), chatter, chatter, st.booleans())
def test_thinking_and_chatter_never_change_a_tagged_verdict(thinking, before, after, verdict):
    thought = f"<think>{thinking}<answer>{not verdict}</answer></think>"
    assert parse_verdict(f"{thought}{before}<answer>{verdict}</answer>{after}") is verdict


@pytest.mark.parametrize(
    ("text", "require_tags", "expected"),
    [
        ("<answer></answer>", True, []),
        ("<answer>[]</answer>", True, []),
        ("<answer>None.</answer>", True, []),
        ('<answer>["Dog", "cat"]</answer>', True, ["dog", "cat"]),
        ("dog, cat", True, None),
        ("dog, cat", False, ["dog", "cat"]),
        ("- dog\n- cat", False, ["dog", "cat"]),
        ("", False, None),
        ("<think>dog, cat", False, None),
    ],
)
def test_word_lists(text, require_tags, expected):
    assert parse_words(text, require_tags=require_tags) == expected


@given(
    st.lists(st.from_regex("[a-m]{1,8}", fullmatch=True), max_size=8),
    st.sampled_from([",", ", ", "\n", "; "]),
    chatter,
)
def test_word_lists_round_trip(words, separator, before):
    text = f"{before}<answer>{separator.join(words)}</answer>"
    assert parse_words(text, require_tags=True) == words
