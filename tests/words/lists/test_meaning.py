"""Lists whose entries or advice could be taken for something else. They are model-written."""

# ruff: noqa: E501

import pytest

from lscg import Entry, LscgError


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "slay->win, beat,\nrig=>fix\n", [("slay", "win", "win, beat,"), ("rig", "fix")]),
        ("a.txt", "ptr->next\ngoto\n", [("ptr->next",), ("goto",)]),
        ("a.txt", "- slay - dated\n- rig - vague\n", [("slay", None, "dated"), ("rig", None, "vague")]),
        ("a.txt", 'rig (too vague)\n401 (k)\n"a (real) one"', [("rig", None, "too vague"), ("401 (k)",), ("a (real) one",)]),
        ("a.txt", "[Ww]eb-?log\nVue\\.js\n", [("Weblog",), ("Web-log",), ("Vue.js",)]),
        ("a.txt", "truly -> delete\nerase -> delete\n", [("truly", ""), ("erase", "delete")]),
        ("a.txt", "nice -> reword\nshun -> avoid\n", [("nice", None, "reword"), ("shun", "avoid")]),
        ("a.txt", "stuff -> Be more precise\nguy -> user(s)", [("stuff", None, "Be more precise"), ("guy", "user", "user(s)")]),
        ("a.yml", "- {type: a, considerate: [chair], inconsiderate: [chairman]}\n", [("chairman", "chair")]),
        ("a.json", '{"words": ["kube"], "flagWords": ["alot"]}', [("alot",)]),
        ("a.txt", "simply -> Avoid using\nreally -> cut\nreduction -> cut", [("simply", None, "Avoid using"), ("really", ""), ("reduction", "cut")]),
        ("a.csv", "word,case_sensitive\nUS,true\nrig,false", [("US", None, None, True), ("rig",)]),
        ("a.json", '[{"word": "US", "caseSensitive": true}]', [("US", None, None, True)]),
        ("a.yml", "ignorecase: false\ntokens: ['[Ww]HO']", [("WHO", None, None, True), ("wHO", None, None, True)]),
    ],
)  # fmt: skip
def test_reads(lists, name, content, expected):
    assert lists.entries(name, content) == [Entry(*fields) for fields in expected]


@pytest.mark.parametrize(
    ("name", "content", "report"),
    [
        ("a.csv", "word,banned\nrig,yes\nslay,no\n", (3, "'slay'")),
        ("a.csv", "term,allowed\nrig,0\nslay,1\n", (3, "'slay'")),
        ("a.json", '[{"word": "rig", "active": true},\n{"word": "slay", "active": false}]', (2, "'slay'")),
        ("a.yml", "skipFolders: [dist]\nrules:\n- {name: a, terms: [rig]}\n", (1, "settings")),
    ],
)  # fmt: skip
def test_what_is_not_banned_is_reported(lists, name, content, report):
    assert lists.words(name, content, reports=[report]) == ["rig"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", '["rig", ["slay", "win"]]', "--words-column"),
        ("a.yml", "banned:\n  rig\n  slay\n", "a dash before each"),
    ],
)
def test_two_readings_are_an_error(lists, name, content, cause):
    with pytest.raises(LscgError, match=cause):
        lists.entries(name, content)
