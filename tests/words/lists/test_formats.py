import csv
import io
import json
import subprocess
import sys
import zipfile

import openpyxl
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from lscg.errors import LscgError
from lscg.words.entry import Entry
from lscg.words.lists import read_entries


def archive(members):
    raw = io.BytesIO()
    with zipfile.ZipFile(raw, "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return raw.getvalue()


@pytest.mark.parametrize("name", ["list", "list.txt", "list.xls"])
@pytest.mark.parametrize(
    "text",
    [
        '["ski", "no"]',
        "word,type\nski,a\nno,b\n",
        "ski\t1\nno\t2\n",
        "ski,1\nno,2\n",
        "words:\n  - ski\n  - no\n",
        "extends: existence\ntokens: [ski, no]\n",
        "| Word |\n| --- |\n| ski |\n| no |\n",
    ],
)
def test_the_format_is_told_from_the_contents(lists, name, text):
    assert lists.words(name, text) == ["ski", "no"]


@pytest.mark.parametrize("name", ["list.json", "list.yaml", "list.csv", "list.md", "list.xlsx"])
def test_plain_lines_load_under_any_name(lists, name):
    assert lists.words(name, "ski\nno\n") == ["ski", "no"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_encodings(lists, encoding):
    raw = "word;note\r\ncafé;x\r\ndon\u2019t;y\r\n".encode(encoding)
    assert lists.words("list.csv", raw) == ["café", "don\u2019t"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("list.txt", "", "no entries"),
        ("list.txt", "# nothing\n\n", "no entries"),
        ("list.csv", "word,note\n", "no entries"),
        ("list.json", '{"words": []}', "no entries"),
        ("list.yaml", "words:\n", "no entries"),
        ("list.md", "# Title\n", "no entries"),
        ("list.txt", "\\w+ly\\b\n", "no entries\n.*list.txt:1: skipped"),
        ("list.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .xlsx"),
        ("list.ods", archive({"content.xml": ""}), "save it as .xlsx"),
        ("list.docx", archive({"word/document.xml": ""}), "Word document"),
        ("list.zip", archive({"list.txt": "ski"}), "unpack"),
        ("list.txt", "{\\rtf1 ski}", "rich text"),
        ("list.xls", "<html><table>", "HTML"),
        ("list.txt", "ski\n" + "x" * 1001, "list.txt:2: .* at most 1,000 characters"),
        ("list.json", "[" * 100 + "]" * 100, "nested at most"),
        ("list.json", "[" * 100_000, "nested at most"),
        ("list.yaml", "a: " + "[" * 100 + "]" * 100, "nested at most"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(lists, name, content, message):
    with pytest.raises(LscgError, match=message):
        lists.words(name, content)


def test_a_missing_file(tmp_path):
    with pytest.raises(LscgError, match="cannot read"):
        read_entries(tmp_path / "none.txt")


def test_an_alias_bomb_is_refused(lists):
    levels = [f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 10)}]" for n in range(12)]
    with pytest.raises(LscgError, match="aliases may repeat at most"):
        lists.words("list.yaml", "\n".join(["l0: &l0 [ski]", *levels]))


@pytest.mark.parametrize(
    ("limit", "content", "message"),
    [
        ("reading.source.MAX_ENTRIES", "a\nb\nc\n", "at most 2 entries"),
        ("reading.content.MAX_FILE_BYTES", "ski", "limit for a word list"),
        ("reading.content.MAX_LINES", "a\n\n\n", "over 2 lines"),
        ("reading.delimited.MAX_VALUES", "word\ta\tb\tc\n", "at most 2 cells"),
        (
            "reading.workbook.MAX_UNZIPPED_BYTES",
            archive({"[Content_Types].xml": "abc"}),
            "unzips to more",
        ),
    ],
    ids=lambda value: str(value)[:20],
)
def test_limits(lists, monkeypatch, limit, content, message):
    monkeypatch.setattr(f"lscg.{limit}", 2)
    with pytest.raises(LscgError, match=message):
        lists.words("list", content)


def test_csv_needs_no_other_library(lists):
    script = """import sys, pathlib
from lscg.words.lists import read_entries
read_entries(pathlib.Path(sys.argv[1]))
print({"yaml", "openpyxl", "markdown_it", "numpy", "pydantic"} & set(sys.modules))"""
    command = [sys.executable, "-c", script, lists.save("list.csv", "word\nski\n")]
    assert subprocess.check_output(command, text=True).strip() == "set()"


AWKWARD = ["no", "null", "NA", "on", "1.10", "007", "true", "C#", "C++", "a.m.", "word", "total"]
WORD = st.text("abzÉßяж中'", min_size=1, max_size=6) | st.sampled_from(AWKWARD)
# Quotes around a whole entry are not part of it.
PHRASE = st.lists(WORD, min_size=1, max_size=3).map(" ".join).filter(lambda text: text[0] != "'")
PUNCTUATED = PHRASE | st.builds(
    "{}{}{}".format, WORD, st.sampled_from([", ", ";", '"', " | "]), WORD
)
ENTRIES = st.lists(
    st.builds(Entry, PUNCTUATED, st.none() | PHRASE, st.none() | PUNCTUATED), min_size=1, max_size=8
)
QUICK = settings(derandomize=True, deadline=None, max_examples=50)
HEADER = ["word", "replacement", "note"]


def rows_of(entries):
    return [[entry.text, entry.replacement, entry.note] for entry in entries]


@QUICK
@given(st.lists(PHRASE, min_size=1), st.sampled_from(["\n", "\r", "\r\n", "\n\n# x\n"]))
def test_plain_round_trip(lists, words, ending):
    assert lists.words("list.txt", ending.join(words)) == words


@QUICK
@given(ENTRIES, st.sampled_from(",;\t"), st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
def test_csv_round_trip(lists, entries, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([HEADER, *rows_of(entries)])
    assert lists.entries("list.csv", text.getvalue()) == entries


@QUICK
@given(ENTRIES, st.sampled_from([("list.json", json.dumps), ("list.yaml", yaml.safe_dump)]))
def test_json_and_yaml_round_trip(lists, entries, form):
    name, dump = form
    records = [dict(zip(HEADER, row, strict=True)) for row in rows_of(entries)]
    assert lists.entries(name, dump(records)) == entries
    words = [entry.text for entry in entries]
    assert lists.words(name, dump({"words": words})) == words


@settings(QUICK, max_examples=15)
@given(ENTRIES)
def test_xlsx_round_trip(lists, entries):
    book = openpyxl.Workbook()
    for row in [HEADER, *rows_of(entries)]:
        book.active.append(row)
    assert lists.entries("list.xlsx", book) == entries


@QUICK
@given(st.lists(st.builds(Entry, PHRASE, PHRASE, PHRASE), min_size=1, max_size=8))
def test_markdown_round_trip(lists, entries):
    text = "".join(f"| {' | '.join(row)} |\n" for row in [HEADER, ["---"] * 3, *rows_of(entries)])
    assert lists.entries("list.md", text) == entries


PIECES = [
    *"\n\n\t ,;|\"'[]{}:#*&!\\(?)`1",
    "- ",
    ": ",
    "word",
    "note",
    "ski",
    "---",
    "sep=",
    "swap",
]


@pytest.mark.filterwarnings("ignore::lscg.words.lists.ListWarning")
@settings(QUICK, max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    st.sampled_from(["txt", "csv", "json", "yaml", "md"]),
    st.sampled_from([None, None, "2", "word"]),
)
def test_any_text_gives_entries_or_a_clear_error(lists, text, suffix, column):
    try:
        entries = read_entries(lists.save(f"list.{suffix}", text), column=column)
    except LscgError:
        return
    assert entries
    assert all(entry.text == entry.text.strip() != "" for entry in entries)
