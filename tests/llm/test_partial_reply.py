import re

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from lscg.llm.embedded.partial_reply import PartialReply
from lscg.llm.protocol import Request

PIECES = ["", "A", " ski", "llet", " SKI", " sl", "ed", " pan", " free", " trial", ".", "-", " "]


def decode(tokens):
    return "".join(PIECES[token] for token in tokens)


def written(banned, scores_after, max_tokens=8):
    request = Request("", 0, max_tokens, banned=banned)
    draft = PartialReply(request, choices=[], max_tokens=max_tokens, end_tokens=[0], decode=decode)
    while not draft.finished:
        draft.extend(scores_after(draft.tokens))
    return decode(draft.tokens)


def preferring(*texts):
    """A model that writes the first of the texts that it still can."""

    def scores_after(tokens):
        scores = torch.full((len(PIECES),), -100.0)
        for rank, text in reversed(list(enumerate(texts))):
            wanted = [PIECES.index(piece) for piece in text.split("|")] + [0]
            if wanted[: len(tokens)] == tokens:
                scores[wanted[len(tokens)]] = -rank
        return scores

    return scores_after


@pytest.mark.parametrize(
    ("banned", "texts", "expected"),
    [
        ("ski", ["A| ski|.", "A| SKI|.", "A| pan|."], "A pan."),
        ("ski", ["A| ski", "A| pan"], "A pan"),
        ("ski", ["A| ski|llet", "A| pan"], "A skillet"),
        ("sled", ["A| sl|ed|.", "A| sl|.", "A| pan|."], "A pan."),
        ("ed", ["A| sl|ed", "A| pan"], "A sled"),
        ("free trial", ["A| free| trial", "A| pan"], "A pan"),
        ("free trial", ["A| free| ski| trial", "A| pan"], "A free ski trial"),
        ("a", ["A| pan", " pan"], " pan"),
        (" ", ["A| pan"], "A pan"),
        ("(.*", ["A| pan"], "A pan"),
    ],
)
def test_only_whole_banned_words_are_taken_back(banned, texts, expected):
    assert written((banned,), preferring(*texts)) == expected


def test_a_word_at_the_length_limit_is_taken_back():
    assert written(("ski",), preferring("A| ski|llet", "A| pan"), max_tokens=2) == "A pan"


@given(st.integers(0, 2**31))
def test_no_model_gets_a_banned_word_through(seed):
    generator = torch.Generator().manual_seed(seed)
    text = written(("ski", "sled", "a"), lambda _: torch.rand(len(PIECES), generator=generator))
    assert not {"ski", "sled", "a"} & set(re.findall(r"\w+", text.lower()))


def test_decoding_ends_even_when_every_token_is_banned():
    request = Request("", 0, 1, banned=("no",))
    draft = PartialReply(
        request, choices=[], max_tokens=1, end_tokens=[], decode=lambda t: "no" * len(t)
    )
    draft.extend(torch.zeros(5))
    assert draft.finished
