"""Files whose keys, labels and layout could be taken for something else."""

import json

import pytest

from lscg.rules.files import read_rules
from lscg.rules.rule import Rule
from tests.rules.test_files import read, texts  # noqa: F401

# ruff: noqa: F811

SWEAR, CODE, ADULT = "Never swear at customers.", "Never paste code.", "No adult content."


def placed(rules):
    return [(rule.context, rule.text) for rule in rules]


@pytest.mark.parametrize("wrapper", ["", "rules", "Chat"])
@pytest.mark.parametrize(
    "rules",
    [
        {"language": SWEAR, "code": CODE, "content": ADULT},
        {"content": ADULT, "language": SWEAR, "name": "Never give your name."},
        {"content": "No adult content", "language": "Never swear at customers"},
        {"content": ADULT, "code": CODE, "tone": "Smile"},
        {"code": CODE},
    ],
)
def test_ids_may_look_like_fields(read, wrapper, rules):
    context = wrapper.replace("rules", "")
    content = json.dumps({wrapper: rules} if wrapper else rules)
    assert read("json", content) == [Rule(text, id, context) for id, text in rules.items()]


@pytest.mark.parametrize(
    "content",
    [
        {"rule": ADULT, "comment": "Children read this."},
        {"1": {"content": ADULT, "rationale": "Children read this."}},
        [{"content": ADULT, "comment": "Children read this."}],
    ],
)
def test_a_record_of_sentences_is_one_rule(read, content):
    assert read("json", json.dumps(content)) == [Rule(ADULT, "1")]


def test_a_sentence_is_no_id(read):
    assert read("csv", f"code,rule\n{CODE},{ADULT}", ["1: ignored"]) == [Rule(ADULT, "1")]
    assert read("csv", f"code,rule\nArt. 5,{ADULT}") == [Rule(ADULT, "Art. 5")]


@pytest.mark.parametrize("name", ["Language", "Comments", "Code", "Name", "Index"])
def test_lists_under_rules_are_sections(read, name):
    rules = read("yaml", f"rules:\n  Content: [{ADULT}]\n  {name}: [{SWEAR}]")
    assert placed(rules) == [("Content", ADULT), (name, SWEAR)]


@pytest.mark.parametrize(
    ("suffix", "content", "expected"),
    [
        ("yaml", "- never: feed monkeys", [("", "never: feed monkeys")]),
        ("json", '[{"never": "feed monkeys"}]', [("", "never: feed monkeys")]),
        ("yaml", "- parking: pay\n- parking: lock", [("", "parking: pay"), ("", "parking: lock")]),
        ("yaml", f"- code: {CODE}", [("", f"code: {CODE}")]),
        ("yaml", "do: sit\ndont: run", [("", "do: sit"), ("", "dont: run")]),
        ("yaml", "- do: sit\n  dont: run", [("", "do: sit"), ("", "dont: run")]),
        ("yaml", "A: {never: sit}\nB: {never: run}", [("A", "never: sit"), ("B", "never: run")]),
        ("yaml", "rules: [Sit]\nforbidden: [run]", [("", "Sit"), ("forbidden", "run")]),
        ("yaml", "dont: {text: run}", [("dont", "run")]),
        ("yaml", "type: forbidden\nrules: [run]", [("forbidden", "run")]),
        ("yaml", "kind: RuleSet\nrules: [Sit]", [("", "Sit")]),
        ("yaml", "- {id: R1, never: run}", [("", "never: run")]),
        ("yaml", "- {rule: run, allowed: false}", [("allowed: false", "run")]),
        ("csv", "id,type,rule\n1,Don't,Feed monkeys", [("Don't", "Feed monkeys")]),
        ("csv", "id,effect,rule\n1,deny,Feed monkeys", [("deny", "Feed monkeys")]),
        ("md", "|Don't|\n|-|\n|Feed monkeys|", [("", "Don't: Feed monkeys")]),
    ],
)
def test_polarity_is_kept(read, suffix, content, expected):
    assert placed(read(suffix, content)) == expected


@pytest.mark.parametrize(
    ("content", "ids", "reports"),
    [
        ("Req ID,Requirement\nAC-1,{}\nAC-2,{}", ["AC-1", "AC-2"], []),
        ("Control ID,Control description\nAC-1,{}\nAC-2,{}", ["AC-1", "AC-2"], ["1: .*header"]),
        ("No.,Req ID,Requirement\n1,AC-1,{}\n2,AC-2,{}", ["AC-1", "AC-2"], []),
        ("Team ID,id,Requirement\nT1,a,{}\nT2,b,{}", ["a", "b"], []),
        ("Team ID,Requirement\nT1,{}\nT1,{}", ["1", "2"], []),
    ],
)
def test_a_header_that_ends_in_id(read, content, ids, reports):
    rules = read("csv", content.format(SWEAR, CODE), reports)
    assert rules == [Rule(SWEAR, ids[0]), Rule(CODE, ids[1])]


@pytest.mark.parametrize("parent", ["Never feed monkeys", "Respect the monks", "Dogs go on a lead"])
def test_an_item_above_a_list_is_a_rule(read, parent):
    assert placed(read("md", f"- {parent}\n  - Use bins")) == [("", parent), (parent, "Use bins")]


@pytest.mark.parametrize("parent", ["Food and drink", "At the night market", "You must not"])
def test_a_label_above_a_list_is_a_lead_in(read, parent):
    assert texts(read("md", f"- {parent}\n  - spit")) == [f"{parent}: spit"]


@pytest.mark.parametrize(
    ("first", "reports"),
    [
        ("Never share the privacy policy draft", []),
        ("House rules", ["1: .*blank line"]),
        ("You must not:", ["1: .*indent"]),
    ],
)
def test_line_n_has_the_id_n(read, first, reports):
    assert read("txt", f"{first}\n{SWEAR}", reports) == [Rule(first, "1"), Rule(SWEAR, "2")]


@pytest.mark.parametrize("marks", [("1.", "2."), ("-", "-"), ("1.1", "1.2")])
def test_a_wrapped_rule_is_joined(read, marks):
    content = "{} Never swear\n   at\n   customers.\n{} Never paste\n   code.".format(*marks)
    assert read("txt", content) == [Rule(SWEAR, "1"), Rule(CODE, "2")]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"{SWEAR}\n**{CODE}**", [("", SWEAR), ("", CODE)]),
        (f"# Chat\n{SWEAR}\n{CODE}", [("Chat", f"{SWEAR} {CODE}")]),
        ("Never paste\ncode.", [("", CODE)]),
        (f"# A\n**B**\n\n{SWEAR}\n\n**C**\n- {CODE}", [("A > B", SWEAR), ("A > C", CODE)]),
        (f"**{SWEAR}**\n\n**Never shout**", [("", SWEAR), ("", "Never shout")]),
        ("**Parks**\n\n**Never:**\n- run\n\nSit.", [("Parks", "Never: run"), ("Parks", "Sit.")]),
        ("<p>Keep age < 18 out and > 65 in.</p>", [("", "Keep age < 18 out and > 65 in.")]),
        ('<p class="a">Greet <name> <b>first</b></p>', [("", "Greet <name> first")]),
    ],
)
def test_markdown_without_marks(read, content, expected):
    assert placed(read("md", content)) == expected


def test_a_comment_that_cuts_a_rule_is_reported(read):
    content = f"- Rooms # 4 and 5 are closed\n- {SWEAR} # why\n- Sit  # why"
    assert texts(read("yaml", content, ["1: read '# 4 and 5"])) == ["Rooms", SWEAR, "Sit"]


def test_escaped_nuls_are_removed(read):
    assert texts(read("json", json.dumps([f"{SWEAR}\0\0", "\0", "Si\0t"]))) == [SWEAR, "Sit"]


@pytest.mark.parametrize(
    ("suffix", "before", "between"),
    [
        ("mdc", "---\nglobs: '*.py'\nalwaysApply: true\n---\n", ""),
        ("txt", "---\ntitle: Desk\n---\n", ""),
        ("md", "", "\nBad example:\n\n> You again?\n\n**Good example:** Welcome back.\n\n"),
        ("md", "", "  - Example: Oh dear.\n"),
        ("md", "# Desk\n## Examples\n- You again?\n## Tone\n", ""),
        ("md", "[^a]: Since May,\n    and still.\n\n", ""),
    ],
)
@pytest.mark.filterwarnings("ignore::lscg.ListWarning")
def test_front_matter_examples_and_footnotes_are_no_rules(tmp_path, suffix, before, between):
    mark = "[^a]" if "[^a]" in before else ""
    (file := tmp_path / f"rules.{suffix}").write_text(
        f"{before}- {SWEAR}{mark}\n{between}- {CODE}\n"
    )
    assert [rule.text for rule in read_rules(file)] == [SWEAR, CODE]


def test_a_list_of_fields_stays_whole_and_a_list_of_duties_does_not(read):
    content = "A ticket has these fields:\n- id\n- seat\n\nA reply must have:\n- a name\n- a date\n"
    assert [rule.text for rule in read("md", content)] == [
        "A ticket has these fields: id, seat",
        "A reply must have: a name",
        "A reply must have: a date",
    ]
