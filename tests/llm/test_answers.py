import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.llm.answers import parse_conclusion, parse_verdict, parse_words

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
        ("<answer>Dog is listed. Therefore, the answer is True.</answer>", True),
        ("None is listed.\n\nAnswer: False", False),
        ("<answer>True</answer>, between <answer> and </answer> as asked", True),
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
    ("text", "expected"),
    [
        ("no", False),
        ("A dog is a pet. Therefore, the final answer is yes.", True),
        ("Not one of them. Final answer: **False**", False),
        ("I checked each.\nTrue.", True),
        ("That it holds one is not true.", None),
        ("The answer is True or False.", None),
        ("The answer is yes, I thought, but now I doubt it.", None),
        ("Is it there? No", None),
        ("She plays the piano", None),
        ("<think>The answer is yes", None),
    ],
)
def test_conclusions(text, expected):
    assert parse_conclusion(text) is expected


@given(chatter, st.sampled_from([("yes", True), ("True", True), ("No", False), ("false", False)]))
def test_only_the_end_of_reasoning_is_its_conclusion(reasoning, conclusion):
    word, verdict = conclusion
    assert parse_conclusion(f"{reasoning} The answer is {word}.") is verdict
    assert parse_conclusion(f"{reasoning} The answer is not {word}.") is None


@pytest.mark.parametrize(
    ("text", "require_tags", "expected"),
    [
        ("<answer></answer>", True, []),
        ("<answer>[]</answer>", True, []),
        ("<answer>None.</answer>", True, []),
        ('<answer>["Dog", "cat"]</answer>', True, ["dog", "cat"]),
        ("<answer>cat, ball, and dog</answer>", True, ["cat", "ball", "dog"]),
        ("<answer>cat, ball and dog</answer>", True, ["cat", "ball", "dog"]),
        ("<answer>She ran and fell</answer>", True, ["she ran and fell"]),
        ('<answer>catch (as "catches", a verb), dog</answer>', True, ["catch", "dog"]),
        ("<answer>\n1. dog\n2) ball\n</answer>", True, ["dog", "ball"]),
        ("<answer>dog</answer> is between `<answer>` and `</answer>`", True, ["dog"]),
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
