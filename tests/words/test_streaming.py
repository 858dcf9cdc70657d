import asyncio
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lscg import LscgError, StreamFilter, WordList
from lscg.words import matcher
from lscg.words.wordlist import scanner_for

ENTRIES = [
    *("go", "go on", "on and on", "don", "do", "n", "s", "t", "won't go", "C++", ".go", "a.m."),
    *(
        "caf\u00e9",
        "\u304c",
        "\u79d8\u5bc6",
        "\u2260",
        "'tis",
        "go & on",
        "on'",
        "skedaddlesomeness",
    ),
]
FRAGMENTS = [
    *("go", "GO", "went", "ing", "on", "and", "don", "won", "n", "'", "\u2019", "t", "s", "is"),
    *(" ", " ", " ", " ", "\n", "\r", "-", "*", "_", ">", ".", "&", "C", "+", "a", "m", "=", "\0"),
    *("cafe", "\u0301", "\u0338", "\u304b", "\u3099", "\u79d8", "\u5bc6", "\u200b", "\u00a0"),
    *(" go on ", "on and on", "skedaddlesomeness", "skedaddlesomenesz"),
]
texts = st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join)
word_lists = st.builds(
    WordList,
    st.lists(st.sampled_from(ENTRIES), min_size=1, max_size=8),
    allow=st.lists(st.sampled_from([*ENTRIES, "and go", "went"]), max_size=2),
    match=st.sampled_from(["exact", "inflection", "stem"]),
)


def cuts_of(text, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=6)))
    return [list(text), [text[start:end] for start, end in pairwise([0, *cuts, len(text)])]]


@settings(max_examples=400)
@given(word_lists, texts, st.data())
def test_the_result_does_not_depend_on_the_cuts(words, text, data):
    matches = words.find(text)
    for chunks in cuts_of(text, data):
        masking, stopping = StreamFilter(words), StreamFilter(words, on_match="stop")
        assert "".join(masking.filter(chunks)) == words.mask(text)
        assert masking.matches == matches
        assert "".join(stopping.filter(chunks)) == text[: matches[0].start if matches else None]
        assert stopping.matches == [match for match in matches if match.start == matches[0].start]
        assert stopping.stopped == bool(matches)


@settings(max_examples=300)
@given(word_lists, texts, st.data())
def test_the_path_for_long_texts_agrees(words, text, data):
    expected = words.find(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matcher, "_BULK_LENGTH", 1)
        # A table this small makes pieces collide.
        patch.setattr("lscg.words.bulk._TABLE_BITS", 2)
        assert words.find(text) == expected
        scanner = scanner_for(words)
        found = [match for chunk in cuts_of(text, data)[1] for match in scanner.feed(chunk)]
        assert found + scanner.feed("", final=True) == expected


def test_a_text_of_several_windows_loses_nothing():
    line = "The caf\u00e9 gave\nup, s\u200bo we swam. "
    words = WordList(["give up", "swim", "so", "caf\u00e9"])
    once = [match[:3] for match in words.find(line)]
    assert len(once) == 4
    assert [match[:3] for match in words.find(line * 40_000)] == [
        (start + shift, end + shift, text)
        for shift in range(0, len(line) * 40_000, len(line))
        for start, end, text in once
    ]


def test_only_what_could_be_a_match_is_held():
    stream = StreamFilter(WordList(["fig", "free trial"], allow=["sea fig"]), mask="#")
    steps = [
        *(("The f", "The "), ("igu", "figu"), ("re is free ", "re is "), ("tra", "free tra")),
        *(("de, sea ", "de, sea "), ("fig or fig", "fig or "), ("s", ""), (".", "####.")),
        (" Free", " "),
    ]
    assert [(chunk, stream.feed(chunk)) for chunk, _ in steps] == steps
    assert stream.close() == "Free"


def test_stopping_reads_no_further():
    chunks = iter(["A f", None, "ig. ", "More"])
    assert list(StreamFilter(WordList(["fig"]), on_match="stop").filter(chunks)) == ["A "]
    assert list(chunks) == ["More"]


@pytest.mark.parametrize(("on_match", "expected"), [("mask", "A #### or ###"), ("stop", "A ")])
def test_asynchronous_streams(on_match, expected):
    async def chunks():
        for chunk in ("A fi", None, "gs or f", "ig"):
            yield chunk

    async def read():
        stream = StreamFilter(WordList(["fig"]), on_match=on_match, mask="#")
        return "".join([safe async for safe in stream.afilter(chunks())])

    assert asyncio.run(read()) == expected


def test_a_closed_filter_takes_no_more():
    stream = StreamFilter(WordList(["fig"]))
    stream.close()
    with pytest.raises(LscgError, match="closed"):
        stream.feed("fig")


def test_a_match_that_never_ends_is_refused():
    with pytest.raises(LscgError, match="1,000,000 characters"):
        StreamFilter(WordList(["fig"])).feed("f" + "\u200b" * 1_100_000)
