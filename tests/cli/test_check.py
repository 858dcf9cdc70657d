import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg import WordList
from lscg.cli import _records, main
from lscg.cli._csv_input import findings_in_column
from lscg.cli._findings import findings_in_text
from lscg.cli._jsonl_input import findings_in_field
from lscg.documents.unhiding import all_matches

COMMAND = [sys.executable, "-m", "lscg", "check", "--words", "words.csv"]
WORDS = WordList(["swim", "free trial", "caf\u00e9"])


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("words.csv").write_text("word,replacement,note\nswim,bathe,Legal\nfree trial,,\n")

    def run(*arguments, **files):
        for name, content in files.items():
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        status = main(["check", "--words", "words.csv", *arguments])
        return (status, *capsys.readouterr())

    return run


def test_text_output_and_summary(check):
    assert check("a", "b", a="Hi.\r\nWe swam on a free\ntrial.", b="Clean.") == (
        1,
        'a:2:4: "swam" matches "swim"; use "bathe" (Legal)\na:2:14: "free trial" is banned\n',
        "lscg: 2 matches in 1 of 2 files\n",
    )


def test_clean_and_empty_files_pass(check):
    assert check("a", "b", a="Swimwear.", b="") == (0, "", "lscg: no matches in 2 files\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_json_lines_count_code_points_with_line_ends_as_they_are(check, encoding):
    _, out, _ = check("--format", "jsonl", "a", a="Caf\u00e9\r\n\rI swam".encode(encoding))
    assert json.loads(out) == {
        **{"file": "a", "line": 3, "column": 3, "start": 9, "end": 13, "text": "swam"},
        **{"entry": "swim", "replacement": "bathe", "note": "Legal"},
    }


def test_allow_match_and_several_lists(check):
    files = {"a": "swim, swam, sink or swim, dive", "ok": "sink or swim", "more": "dive"}
    _, out, _ = check("--allow", "ok", "--words", "more", "--match", "exact", "a", **files)
    assert [line.split(":")[2] for line in out.splitlines()] == ["1", "27"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("ok.json", '{"banned": ["swim"], "allowed": ["sink or swim"]}', "a file of its own"),
        ("ok.csv", "one,two\nsink,float\nswam,swum\n", "--allow-column"),
        ("words.csv", "word,note\nswim,sink or swim\n", "the same entries as --words"),
    ],
)
def test_an_allow_list_never_takes_the_banned_words(check, name, content, message):
    status, _, err = check("--allow", name, "a", a="swim", **{name: content})
    assert status == 2
    assert message in err


def test_folders_skip_binaries_tool_folders_and_the_list(check):
    for name in ("docs/b.md", ".github/a.md", ".git/a", "env/pyvenv.cfg"):
        Path(name).parent.mkdir()
        Path(name).write_text("swim")
    status, out, err = check(".", logo=b"\x89PNG\0\0\0\rswim")
    assert status == 1
    assert [line.split(":")[0] for line in out.splitlines()] == ["./.github/a.md", "./docs/b.md"]
    assert "skipped ./logo: binary file" in err


def test_an_unreadable_path_is_an_error_and_the_rest_is_checked(check):
    status, out, err = check("missing", "a", a="swim")
    assert (status, out[:6]) == (2, "a:1:1:")
    assert "cannot read missing: No such file" in err


@pytest.mark.parametrize(("content", "cause"), [(None, "cannot read"), ("# none\n", "no entries")])
def test_a_bad_list_is_an_error(check, content, cause):
    status, out, err = check(
        "--words", "list", "a", a="swim", **{"list": content} if content else {}
    )
    assert (status, out) == (2, "")
    assert cause in err


def test_an_entry_that_cannot_be_honoured_is_a_warning(check):
    rule = "extends: existence\ntokens:\n  - dive\n  - 'a\\w+'\n"
    status, _, err = check("--words", "rule.yml", "a", a="dive", **{"rule.yml": rule})
    assert status == 1
    assert "lscg: warning: rule.yml:4:" in err


def test_a_terminal_gets_a_highlight_and_none_of_the_texts_own_codes(check, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr(os, "environ", {})
    _, out, _ = check("a", a="No.\nI \x1b[2J\x1bc swam off.\nNo.")
    assert out.splitlines()[1] == "    I \\x1bc \x1b[1;31mswam\x1b[0m off."


def test_standard_input_and_a_reader_that_leaves_early(check):
    done = subprocess.run([*COMMAND, "-"], input=b"I swam", capture_output=True)
    assert (done.returncode, done.stdout[:6]) == (1, b"-:1:3:")
    Path("a").write_text("swim\n" * 20_000)
    with subprocess.Popen([*COMMAND, "a"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 1)


@pytest.mark.parametrize(
    ("table", "column", "place"),
    [
        ('id,text\nswim,"a, ""b""\nswam"\n', "text", "a:3:1"),
        ("Export\n\nid;Text\nswim;a, b, swam\n", "text", "a:4:12"),
        ('swim\t"Hi," I swam\n', "2", "a:1:14"),
        ("text\nswam\nhello, text\n", "text", "a:2:1"),
        ("text\ngood | swam\nok | fine\n", "text", "a:2:8"),
        ("text\nhi, swam\nbye, now\n", "1", "a:2:5"),
    ],
)
def test_a_csv_column(check, table, column, place):
    _, out, _ = check("--column", column, "a", a=table)
    assert [line.split(": ")[0] for line in out.splitlines()] == [place]


def test_a_nested_field_with_escapes(check):
    line = '{"id": "swim", "chat": [{"role": "swim", "says": "a\\nsw\\u0061m"}]}\n'
    _, out, _ = check("--field", "chat.says", "--format", "jsonl", "a", a=line)
    match = json.loads(out)
    assert (match["text"], line[match["start"] : match["end"]]) == ("swam", "sw\\u0061m")


@pytest.mark.parametrize(
    ("flag", "content", "status", "message"),
    [
        ("--column", "id,body\n1,swim\n", 2, "--column one of 1 ('id'), 2 ('body')"),
        ("--column", 'id,text\n"1,a\n2,swim\n', 2, "a:2: a quote is never closed"),
        ("--column", "id,text\n1,a, swim\n2,b\n", 0, "a:2: cells beyond column 2"),
        ("--column", "text\n" + "a" * 200, 2, "a:2: a record may have at most 100"),
        ("--field", '{"body": "swim"}\n', 2, "no line of a has the field 'text'"),
        ("--field", '{"text": "a"}\n{"text": \n{"text": "swim"}', 2, "a:2: not JSON"),
        ("--field", '{"text": "a"}\n{}\n', 0, "1 without 'text', first on line 2"),
        ("--field", '[\n{"text": "a"}]', 2, "a:1: not JSON Lines"),
    ],
)
def test_nothing_goes_unchecked_in_silence(check, monkeypatch, flag, content, status, message):
    monkeypatch.setattr(_records, "MAX_RECORD_LENGTH", 100)
    result, _, err = check(flag, "text", "a", a=content)
    assert result == status
    assert message in err


PARTS = ["swam", "caf\u00e9", "free", "trial", " ", "\n", "\r", '"', ",", "\\", "\U0001f600", "x"]
texts = st.lists(st.sampled_from(PARTS), max_size=12).map("".join)


def in_chunks(text, size):
    return [text[start : start + size] for start in range(0, len(text), size)]


@given(texts, st.integers(1, 9))
def test_lines_and_columns_do_not_depend_on_the_blocks(text, size):
    expected = []
    for match in WORDS.find(text):
        lines = (text[: match.start] + "^").splitlines()
        expected.append((match, len(lines), len(lines[-1])))
    assert [found[:3] for found in findings_in_text(WORDS, in_chunks(text, size))] == expected


@given(st.lists(st.tuples(texts, texts), max_size=4), st.sampled_from(",;\t"), st.integers(1, 9))
def test_csv_matches_point_into_the_file(rows, delimiter, size):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *rows])
    raw = file.getvalue()
    found = [f.match for f in findings_in_column(WORDS, in_chunks(raw, size), "a", "text")]
    expected = [match.text for _, text in rows for match in WORDS.find(text)]
    assert [m.text for m in found] == [raw[m.start : m.end] for m in found] == expected


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=4), st.booleans(), st.integers(1, 9))
def test_json_matches_point_into_the_file(rows, escaped, size):
    raw = "\n".join(json.dumps({a: a, "text": b}, ensure_ascii=escaped) for a, b in rows)
    found = [f.match for f in findings_in_field(WORDS, in_chunks(raw, size), "a", "text")]
    expected = [match.text for _, text in rows for match in WORDS.find(text)]
    assert [m.text for m in found] == expected
    assert [json.loads(f'"{raw[m.start : m.end]}"') for m in found] == expected


def test_prose_leaves_out_code_and_keeps_the_files_positions(check):
    files = {"a.md": "Run `swim`.\nWe **swam**.", "b.json": '{"swim": "a\\n\\u0073wims"}'}
    status, out, _ = check("--prose", "--format", "jsonl", *files, **files)
    found = [json.loads(line) for line in out.splitlines()]
    assert status == 1
    assert [(own["line"], own["column"], own["end"], own["text"]) for own in found] == [
        (2, 6, 21, "swam"),
        (1, 14, 23, "swims"),
    ]


def test_prose_names_the_flag_for_a_file_that_is_not_what_its_name_says(check):
    status, _, err = check("--prose", "a.json", **{"a.json": "We swam."})
    assert (status, "a.json: line 1 is not JSON; --input-format text" in err) == (2, True)
    assert check("--prose", "--input-format", "text", "a.json")[0] == 1


@pytest.mark.parametrize(
    ("name", "content", "written", "text"),
    [
        ("log", '{"a": "Hi.\\nswim"}', "swim", "swim"),
        ("a.jsonl", '1\n"\\u0073wi\\u006d"', "\\u0073wi\\u006d", "swim"),
        ("a.json", '["free\\ntrial"]', "free\\ntrial", "free\ntrial"),
        ("log", "\x1b[1;31mswim\x1b[0m", "swim", "swim"),
        ("log", '["\\u001b[31mswim"]', "swim", "swim"),
        ("log", "C:\\free trial", "free trial", "free trial"),
    ],
)
def test_escapes_and_colours_hide_no_word(check, name, content, written, text):
    found = json.loads(check("--format", "jsonl", name, **{name: content})[1])
    assert (content[found["start"] : found["end"]], found["text"]) == (written, text)
    assert found["line"] == content.count("\n") + 1


def test_exclude_and_gitignore_pass_over_files_and_folders(check):
    for folder in (".git", "build", "docs/old"):
        Path(folder).mkdir(parents=True)
    names = ("a.log", "b.md", "build/c.md", "docs/d.log", "docs/old/e.md")
    files = dict.fromkeys(names, "swim") | {
        ".gitignore": "*.log\nbuild/",
        "docs/.gitignore": "!d.log",
    }

    def checked(*flags):
        return [line.split(":")[0] for line in check(*flags, **files)[1].splitlines()]

    assert len(checked(".")) == 5
    assert checked("--gitignore", ".") == ["./b.md", "./docs/d.log", "./docs/old/e.md"]
    assert checked("--exclude", "*.log", "--exclude", "docs/old", ".") == ["./b.md", "./build/c.md"]
    assert checked("--exclude", "build", "build/c.md", "b.md") == ["b.md"]


def test_a_comment_allows_its_line_only_when_asked_to(check):
    text = "We swam. <!-- lscg-allow -->\nWe swim."
    assert check("a", a=text)[1].count("\n") == 2
    assert check("--allow-comments", "a")[1].startswith("a:2:4")


def test_an_escape_that_only_looks_like_a_surrogate_pair_is_plain_text():
    source = r'{"a": "\ud8zz\udczz swim"}'
    assert [own.text for own in all_matches(source, WordList(["swim"]), is_json=True)] == ["swim"]
