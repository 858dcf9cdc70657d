import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lscg.errors import LscgError
from lscg.words.entry import Entry
from lscg.words.lists._patterns import UnsupportedPattern, expand


def test_tokens_carry_the_message_and_the_action(lists):
    rule = "extends: existence\nmessage: Cut %s\naction:\n  name: remove\ntokens:\n- very\n- no\n"
    assert lists.entries("Rule.yml", rule) == [
        Entry("very", "", "Cut very"),
        Entry("no", "", "Cut no"),
    ]


def test_swaps_are_spelled_out_and_the_rest_reported(lists):
    rule = """extends: substitution
swap:
  a (?:whole)? host of: many|lots of
  kind of(?! thing): rather
  github: GitHub
  (log|sign)on: $1 in
exceptions: [x]
"""
    reports = [(4, "look-ahead"), (7, "--allow")]
    assert lists.entries("Rule.yml", rule, reports=reports) == [
        Entry("a host of", "many", "many, lots of"),
        Entry("a whole host of", "many", "many, lots of"),
        Entry("github", "GitHub"),
        Entry("logon", None, "$1 in"),
        Entry("signon", None, "$1 in"),
    ]


def test_other_kinds_of_rule_are_refused(lists):
    with pytest.raises(LscgError, match="extends 'repetition'"):
        lists.words("Rule.yml", "extends: repetition\nmessage: x\ntokens: [a]\n")


@pytest.mark.parametrize(
    ("pattern", "spellings"),
    [
        (r"(?i)\b[Ww]eb[- ]?site\b", ["Website", "Web-site", "Web site"]),
        (r"e.g.", ["e.g."]),
        (r"C\+\+|F#", ["C++", "F#"]),
        (r"a\s+lot\s*of", ["a lot of", "a lotof"]),
        (r"(?:pre(?:-)?)?set", ["set", "preset", "pre-set"]),
    ],
)
def test_expansion(pattern, spellings):
    assert expand(pattern) == spellings


@pytest.mark.parametrize(
    "pattern",
    [
        r"\w+ly",
        "so+",
        "gr.y",
        "[^a]b",
        "[a-z]x",
        "a{2}",
        "(a",
        "a)",
        "a\\",
        "(a|b)" * 30,
        "(" * 900,
    ],
)
def test_other_patterns_are_refused(pattern):
    with pytest.raises(UnsupportedPattern):
        expand(pattern)


PATTERNS = st.recursive(
    st.sampled_from(["a", "b", "ab", "[ab]"]),
    lambda inner: (
        st.builds("(?:{}|{})".format, inner, inner)
        | st.builds("({})?".format, inner)
        | st.builds("{}{}".format, inner, inner)
    ),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(PATTERNS, st.text("ab", min_size=1, max_size=4))
def test_expansion_agrees_with_the_regular_expression(pattern, text):
    spellings = expand(pattern)
    assert all(re.fullmatch(pattern, spelling) for spelling in spellings)
    assert (text in spellings) == bool(re.fullmatch(pattern, text))
