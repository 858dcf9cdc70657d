import difflib
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.cli import main
from lscg.cli._diff import unified_diff


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("words.txt").write_text("utilize -> use\n")


def rewrite(*arguments):
    return main(["rewrite", "--words", "words.txt", *arguments])


def test_in_place_keeps_the_mode_the_link_and_what_it_cannot_reword(capsys):
    (file := Path("notes.md")).write_bytes(b"We utilize `utilize`.\r\n")
    file.chmod(0o751)
    Path("link.md").symlink_to(file)
    assert rewrite("--in-place", "link.md") == 1
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"We use `utilize`.\r\n", 0o751)
    assert sorted(os.listdir()) == ["link.md", "notes.md", "words.txt"]
    assert (Path("link.md").is_symlink(), capsys.readouterr().out) == (True, "")


def test_in_place_needs_a_file(capsys):
    assert rewrite("--in-place", "-") == 2
    assert "needs a file" in capsys.readouterr().err


def test_the_extension_or_the_flag_chooses_the_format(capsys):
    Path("a.md").write_text("    utilize\n")
    assert rewrite("--on-failure", "fail", "a.md") == 1
    assert rewrite("--input-format", "text", "a.md") == 0
    assert capsys.readouterr().out == "    utilize\n    use\n"


def test_an_allowed_line_stays(capsys):
    Path("a.md").write_text("Never write utilize <!-- lscg-allow -->\nand we utilize it.\n")
    assert rewrite("--allow-comments", "a.md") == 0
    assert capsys.readouterr().out == "Never write utilize <!-- lscg-allow -->\nand we use it.\n"


def test_a_pipe_that_takes_part_of_the_output_is_never_a_success():
    Path("long.txt").write_text("Plain words fill this line.\n" * 40_000)
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    command = [sys.executable, "-u", "-m", "lscg", "rewrite", "--words", "words.txt", "long.txt"]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    for end in (reading, writing):
        os.close(end)
    assert (done.returncode, "cannot write the output" in done.stderr) == (2, True)


@given(st.lists(st.booleans(), max_size=30))
def test_the_diff_is_difflibs(changes):
    before = [b"line %d\n" % number for number in range(len(changes))]
    after = [
        line.upper() if changed else line for line, changed in zip(before, changes, strict=True)
    ]
    expected = difflib.diff_bytes(difflib.unified_diff, before, after, b"a", b"a")
    assert unified_diff(before, after, b"a") == b"".join(expected)
