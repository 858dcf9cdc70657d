import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.textfile import NotText, decode, decode_blocks

TEXT = "A \u201cCAF\u00c9\u201d caf\u00e9\r\nend"
SAVED = [
    TEXT.encode(),
    TEXT.encode("utf-8-sig"),
    TEXT.encode("cp1252"),
    TEXT.encode("utf-16"),
    codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    TEXT.encode("utf-16-le"),
    TEXT.encode("utf-16-be"),
    TEXT.encode("utf-32"),
]


@pytest.mark.parametrize("raw", SAVED)
def test_text_is_read_and_written_back_as_it_was(raw):
    text, encoding = decode(raw, "file")
    assert text == TEXT
    assert encoding.encode(text) == raw


@given(
    st.text(st.characters(min_codepoint=1, exclude_categories=["Cn", "Cs"])),
    st.integers(1, 9),
    st.data(),
)
def test_blocks_may_end_inside_a_character(text, size, data):
    raw = text.encode(data.draw(st.sampled_from(["utf-8-sig", "utf-16", "utf-32"])))
    blocks = (raw[start : start + size] for start in range(0, len(raw), size))
    assert "".join(decode_blocks(blocks, "file")) == text


@pytest.mark.parametrize("text", ["word\nski\0\ncafe\nnull\n", ("Text " * 9 + "\0\n") * 9])
def test_stray_nuls_leave_a_file_text(text):
    assert decode(text.encode(), "file")[0] == text


@pytest.mark.parametrize(
    "text", ["\x1b[1mski\x1b[0m", "ski\n\x1a", "ski\n" + "\0" * 99, "a\u00c9a"]
)
def test_short_and_odd_texts_are_utf_8(text):
    assert decode(text.encode(), "file")[0] == text


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(codec):
    text = "plain " * 50_000 + "caf\u00e9"
    assert decode(text.encode(codec), "file")[0] == text


def test_a_line_pasted_in_another_encoding_is_read_too():
    raw = "na\u00efve \u2014 ".encode() + "caf\u00e9 too".encode("cp1252")
    assert decode(raw, "file")[0] == "na\u00efve \u2014 caf\u00e9 too"


def test_a_character_may_straddle_the_end_of_the_sample():
    text = "a" * 99_999 + "\u2019s caf\u00e9"
    assert decode(text.encode(), "file")[0] == text


def test_field_separators_and_a_last_nul_leave_a_file_text():
    assert decode(b"1\x1fski\x1e\n2\x01swim\n\0", "file")[1].codec == "utf-8"


@pytest.mark.parametrize(
    "raw", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", b"%PDF-1.7\n", bytes(100), b"\x01\0\x02\0\x03\0"]
)
def test_binary_input_is_told_apart(raw):
    with pytest.raises(NotText, match="picture is not text"):
        decode(raw, "picture")
