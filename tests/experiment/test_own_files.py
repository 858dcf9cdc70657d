import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.errors import LscgError
from pipeline.data.sources.corpus import Definition, Sentence
from pipeline.data.sources.own_files import read_definitions, read_sentences


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_sentences_read_the_same_however_saved(tmp_path, encoding, line_end):
    lines = ["The geese swam to a café.", "", "  The geese  swam to a café. ", "It is."]
    path = tmp_path / "mine.txt"
    path.write_bytes(line_end.join(lines).encode(encoding))
    assert read_sentences(path).sentences == [
        Sentence("train", lines[0], ("café", "goose", "swim"))
    ]


def test_composed_and_decomposed_accents_are_one_sentence(tmp_path):
    (tmp_path / "a.txt").write_text("A cafe\u0301.\nA caf\u00e9.", encoding="utf-8")
    assert read_sentences(tmp_path / "a.txt").sentences == [Sentence("train", "A café.", ("café",))]


def test_a_long_sentence_gives_five_concepts_and_all_its_words(tmp_path):
    (tmp_path / "a.txt").write_text("Dogs, cats, mice, owls, foxes, hens and goats.")
    corpus = read_sentences(tmp_path / "a.txt")
    assert (len(corpus.sentences[0].concepts), len(corpus.vocabulary)) == (5, 7)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"\n\n", "holds no sentence"),
        ("a.txt", b"\x00\x01\x02", "not text"),
        ("a.csv", b"id,text\n1,A dog.", "one sentence on each line"),
    ],
)
def test_a_file_that_is_no_corpus_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(LscgError, match=message):
        read_sentences(tmp_path / name)


@given(
    st.dictionaries(
        st.sampled_from(["dog", "null", "no", "café"]),
        st.from_regex(r"""[a-z,;"']{1,8}( [a-z,;"']{1,8})?""", fullmatch=True),
        min_size=1,
    ),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_definitions_survive_a_spreadsheet(tmp_path_factory, meanings, delimiter, quoting):
    rows = [["My glossary"], [], ["Definition", "Word", ""], ["", "", ""]]
    rows += [[text, word.title(), ""] for word, text in meanings.items()]
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter, quoting=quoting).writerows(rows)
    path = tmp_path_factory.getbasetemp() / "definitions.csv"
    path.write_bytes(saved.getvalue().encode("utf-8-sig"))
    assert read_definitions(path) == [Definition(word, text, 0) for word, text in meanings.items()]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("dog,a pet", "needs a header row"),
        ("word,definition\n", "holds no definition"),
        ("word,definition\ndog,a pet\ncat", "line 3: a word and a definition"),
        ("word,definition\ndog,a pet, often loud", "line 2: more cells than columns"),
        ('word,definition\ndog,"a pet\ncat,a pet', "line 3: unexpected end"),
    ],
)
def test_bad_definitions_name_their_line(tmp_path, content, message):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(LscgError, match=message):
        read_definitions(tmp_path / "a.csv")
