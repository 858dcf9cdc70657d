"""Entries that look like titles, headers, metadata or markup."""

import json
import warnings

import openpyxl
import pytest

from lscg import ListWarning, WordList


def load(path):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ListWarning)
        entries = [entry.text for entry in WordList.from_file(path).entries]
    return entries, " ".join(str(warning.message) for warning in caught)


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("a.csv", ["Act now", "Buy direct", "Never say never", "Winner"]),
        ("a.csv", ["Acme Corp", "Big Bank", "Token", "Zeta Ltd"]),
        ("a.csv", ["Act now", "Buy direct", "Click here", "Free trial", "Terms", "Winner"]),
        ("a.txt", ["$1,000,000", "free"]),
        ("a.txt", ["ready, set, go", "ski"]),
    ],
)
def test_every_line_is_an_entry(tmp_path, name, entries):
    (tmp_path / name).write_text("\n".join(entries))
    assert load(tmp_path / name) == (entries, "")


@pytest.mark.parametrize(
    ("name", "content", "entries", "warning"),
    [
        ("a.csv", "token\nski\n", ["ski"], "read 'token' as the header"),
        ("a.csv", "Avoid\nski\n", ["ski"], "read 'Avoid' as the header"),
        ("a.csv", "Act now\nTerms\nski\n", ["ski"], "read 'Act now' as a title"),
        ("a.txt", "sh?t\nski\n", ["sh?t", "ski"], "the ? in 'sh?t' is taken literally"),
        ("a.txt", "darn|dang\nski\n", ["darn", "dang", "ski"], ""),
        ("a.txt", "'ski'\n'swim',\n'tis\n", ["ski", "swim", "'tis"], ""),
        ("a.txt", "ski, $1,000, swim\n", ["ski", "$1,000", "swim"], ""),
        ("a.md", "- d*rn*d\n- d**n h**k\n- **ski**\n", ["d*rn*d", "d**n h**k", "ski"], ""),
    ],
)
def test_a_doubt_is_reported(tmp_path, name, content, entries, warning):
    (tmp_path / name).write_text(content)
    loaded, warned = load(tmp_path / name)
    assert loaded == entries
    assert warning in warned if warning else not warned


def test_a_category_is_not_taken_for_metadata(tmp_path):
    lists = {"profanity": "darn", "brand_names": "Acme", "names": "Zed", "bad_language": "heck"}
    (tmp_path / "a.json").write_text(json.dumps({key: [word] for key, word in lists.items()}))
    book = openpyxl.Workbook()
    for name, word in lists.items():
        book.create_sheet(name).append([word])
    book.save(tmp_path / "a.xlsx")
    assert load(tmp_path / "a.json") == load(tmp_path / "a.xlsx") == (list(lists.values()), "")
