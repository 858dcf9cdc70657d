import csv
import datetime
import io
import json
import re
import subprocess
import sys
import warnings

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from lscg import ListWarning, LscgError
from lscg.rules.files import read_pairs, read_rules
from lscg.rules.rule import Rule
from tests import support
from tests.support import ROOT

SHOES, DRONES = "Take off your shoes, then wash.", "Never fly a drone; kites are fine."


def workbook(**sheets):
    support.workbook(**sheets).save(buffer := io.BytesIO())
    return buffer.getvalue()


def delimited(rows, separator=","):
    csv.writer(buffer := io.StringIO(), delimiter=separator).writerows(rows)
    return buffer.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """Save a file and read it back. `reports` lists every warning, as "line: pattern"."""
    folder = tmp_path_factory.mktemp("rules")

    def read(suffix, content, reports=(), reader=read_rules, **options):
        path = folder / f"rules.{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ListWarning)
            result = reader(path, **options)
        messages = [str(warning.message).removeprefix(f"{path}:") for warning in caught]
        assert len(messages) == len(reports), messages
        assert all(map(re.match, reports, messages)), messages
        return result

    return read


def texts(rules):
    return [rule.text for rule in rules]


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("txt", f"# A comment\n\n{SHOES}\r\n{DRONES}"),
        ("txt", f"1. {SHOES}\n(b) {DRONES}\n".encode("utf-16")),
        ("txt", f"1.1 {SHOES}\n1.2 {DRONES}\n"),
        ("txt", f'\u2022 {SHOES}\n---\n- "{DRONES}"\n'),
        ("txt", f"rules:\n  - {SHOES}\n  - {DRONES}\n"),
        ("txt", f'```json\n["{SHOES}", "{DRONES}",]\n```'),
        ("md", f"---\ntitle: Guide\n---\n<!-- a\n\nb -->\n[TOC]\n\n{SHOES}\n\n- [ ] {DRONES}"),
        ("md", f"# Contents\n\n1. [A](#a)\n   - [B](#b)\n\n> {SHOES}\n\n<p>{DRONES}</p>"),
        ("md", f"| Rule |\n| --- |\n| {SHOES} |\n| **{DRONES}** ~~Or not.~~ |"),
        ("md", f"-\xa0{SHOES}\n-\xa0{DRONES}"),
        ("csv", f"{SHOES}\n{DRONES}\n"),
        ("csv", f"\ufeffRule text\n{SHOES}\n\n{DRONES}\n"),
        ("csv", f'sep=;\nnorm;author\n{SHOES};Kim Lo\n"{DRONES}";Kim Lo\n'),
        ("tsv", f"1\t{SHOES}\n2\t{DRONES}\n"),
        ("jsonl", f'{{"text": "{SHOES}"}}\n// note\n{{"norm": "{DRONES}"}}\n'),
        ("json", json.dumps({"version": 2, "title": "A guide", "rules": [SHOES, None, DRONES]})),
        ("json", json.dumps({"id": [1, 2], "rule": [SHOES, DRONES]})),
        ("json", json.dumps([["id", "rule"], [1, SHOES], [2, DRONES]])),
        ("yaml", f"{SHOES}\n{DRONES}\n"),
        ("yaml", f"rules:\n  1: {SHOES}\n  2:\n    text: {DRONES}\n"),
        ("xlsx", workbook(Sheet1=[[None, "Policy"], [None, SHOES], [], [None, DRONES]])),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 6 else "",
)
def test_layouts(read, suffix, content):
    assert read(suffix, content) == [Rule(SHOES, "1"), Rule(DRONES, "2")]


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("csv", f'No.,Title,Rule ID,Section,Description\n1,Feet,1.10,Temples,"{SHOES}"'),
        ("csv", f'rule,category,name,text\n1.10,Temples,Feet,"{SHOES}"'),
        ("md", f"# Temples\n## Hats\n[Top](#top)\n## Feet\n|id|rule|\n|-|-|\n|1.10|{SHOES}|"),
        ("json", f'{{"Temples": {{"Feet": [{{"id": 1.10, "snippet": "{SHOES}"}}]}}}}'),
        ("yaml", f"Temples:\n  1.10:\n    title: Feet\n    policy: {SHOES}"),
        ("yaml", f"- title: Temples\n  sections:\n  - name: Feet\n    rules:\n    - 1.10: {SHOES}"),
    ],
)
def test_ids_and_context(read, suffix, content):
    assert read(suffix, content) == [Rule(SHOES, "1.10", "Temples > Feet")]


def test_a_mapping_of_ids_keeps_each_text_whole(read):
    snippets = {"0": "#  Tax\n\n* if\xa0a, or\n* b", "7": "Guidance", "policy": SHOES, "x": DRONES}
    assert read("json", json.dumps(snippets)) == [Rule(text, id) for id, text in snippets.items()]


def test_text_keeps_what_only_looks_like_markup(read):
    lines = ["1.5 Litres is the limit.", "Use gate #3 // not 4", "-5 is too cold", "Smile", "Smile"]
    assert texts(read("txt", "\n".join(lines))) == lines


@pytest.mark.parametrize("suffix", ["txt", "md"])
def test_items_keep_their_lead_in(read, suffix):
    content = "You must not:\n- shout\n- feed:\n  - monkeys\n  - gulls\n\nSmile."
    assert texts(read(suffix, content)) == [
        "You must not: shout",
        "You must not: feed: monkeys",
        "You must not: feed: gulls",
        "Smile.",
    ]


def test_a_heading_with_a_colon_is_a_lead_in(read):
    assert texts(read("md", "## Never:\n- shout")) == ["Never: shout"]


def test_markdown_blocks(read):
    content = """The following are banned.
<!-- why -->
- drones

Be kind
to <name>.

- Dress modestly.
  - Cover your `knees`.

    Always.

| Place | Rule |
| --- | --- |
| Ferry | Sit down |

| Where | Tip |
| --- | --- |
| Taxi | 10% |
"""
    assert [(rule.text, rule.context) for rule in read("md", content)] == [
        ("The following are banned. drones", ""),
        ("Be kind to <name>.", ""),
        ("Dress modestly.", ""),
        ("Cover your knees.\n\nAlways.", "Dress modestly."),
        ("Sit down (Place: Ferry)", ""),
        ("Where: Taxi; Tip: 10%", ""),
    ]


def test_a_colon_in_yaml_is_part_of_the_rule(read):
    assert texts(read("yaml", "- At temples: be quiet\n- no")) == ["At temples: be quiet", "no"]


def test_sheets_are_sections(read):
    book = workbook(Temples=[["rule"], [SHOES]], About=[["By us"]], Parks=[["rule"], [DRONES]])
    rules = read("xlsx", book, ["1: sheet 'About': skipped"])
    assert rules == [Rule(SHOES, "1", "Temples"), Rule(DRONES, "2", "Parks")]


def test_a_position_yields_to_an_own_id(read):
    rules = read("csv", "id,rule\n2,Be kind\n,Be kind\n,Sit", ["3: .*'#2'.*line 2"])
    assert [rule.id for rule in rules] == ["2", "#2", "3"]


@pytest.mark.parametrize(
    ("suffix", "content", "report"),
    [
        ("txt", f"House rules\n\n{SHOES}", "1: skipped the title"),
        ("csv", f'Rules of the town\n\nid,rule\n1,"{SHOES}"', "1: skipped the title"),
        ("csv", f"Ziffer;Regel\n1;{SHOES}", "1: .* as the header"),
        ("csv", f"id,rule\n1,{SHOES}", "2: read the rest of the line"),
        ("csv", f'id,rule\n1,"{SHOES}"\n2,', "3: skipped '2'"),
        ("csv", f'rule,unless\n"{SHOES}",you are ill', "1: ignored the column 2 .'unless'"),
        ("md", f"{SHOES}\n```\nx = 1\n```", "2: skipped the code"),
        ("md", f"{SHOES}\n## Never shout", "2: skipped the heading"),
        ("yaml", f"- {SHOES} #3 is the gate", "1: read '#3 is the gate' as a comment"),
        ("yaml", f"rules:\n- {SHOES}\ndrafts:\n- Sit down", "3: skipped 'drafts'"),
        ("yaml", f"tags: [travel]\npolicies:\n- {SHOES}", "1: skipped 'tags'"),
        ("yaml", f"- id: R1\n  text:\n  - {SHOES}", "1: dropped the id 'R1'"),
        ("json", f'[{{"rule": "{SHOES}",\n"unless": ["ill"]}}]', "2: ignored the field"),
        ("xlsx", workbook(A=[["rule"], [SHOES], [datetime.date(2025, 1, 2)]]), "3: .*the date"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 6 else "",
)
def test_what_is_left_out_is_reported(read, suffix, content, report):
    assert texts(read(suffix, content, [report])) == [SHOES]


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        ("csv", "id,rule\n7,Be kind\n7,Sit", "csv:3: the id '7' is also .* line 2"),
        ("json", '{"a": "Be kind",\n"a": "Sit"}', "json:2: the id 'a' is also .* line 1"),
        ("csv", "rule,text\nBe kind,Sit down", "csv:1: cannot tell .*--rules-column"),
        ("json", '[{"en": "Be kind", "de": "Sei nett"}]', "json:1: cannot tell"),
        ("csv", "rule,id\nSit, please,1", "csv:2: the row has more cells"),
        ("md", "|rule|\n|-|\n|Sit | stand|", "md:3: the row has more cells"),
        ("md", "".join(f"{'  ' * n}- a\n" for n in range(40)), "nested at most"),
        ("json", '["Sit",\n"Stand" "Go"]', "json:2: not valid JSON"),
        ("txt", "# nothing", "has no rules"),
        ("pdf", "%PDF-1.7", "is a PDF"),
    ],
)
def test_errors(read, suffix, content, message):
    with pytest.raises(LscgError, match=message):
        read(suffix, content)


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("csv", "en,de\nBe kind,Sei nett"),
        ("md", "|en|de|\n|-|-|\n|Be kind|Sei nett|"),
        ("json", '[{"en": "Be kind", "de": "Sei nett"}]'),
        ("xlsx", workbook(A=[["en", "de"], ["Be kind", "Sei nett"]])),
    ],
    ids=["csv", "md", "json", "xlsx"],
)
def test_a_column_is_chosen_by_name(read, suffix, content):
    assert texts(read(suffix, content, column="DE")) == ["Sei nett"]
    with pytest.raises(LscgError, match=r"no column.* 'fr'|cannot tell"):
        read(suffix, content, column="fr")


def test_a_column_is_chosen_by_number(read):
    assert texts(read("csv", "rule,text\nBe kind,Sit down", column="2")) == ["Sit down"]


@pytest.mark.parametrize(
    ("suffix", "layout"),
    [
        ("txt", "{}"),
        ("md", "- {}"),
        ("csv", 'id,rule\n1,"{}"'),
        ("json", '["{}"]'),
        ("yml", "- {}"),
    ],
)
def test_a_long_rule_is_never_cut(read, suffix, layout):
    text, limit = "Be kind, always. " * 12_000 + "Sit.", csv.field_size_limit()
    assert texts(read(suffix, layout.format(text))) == [text]
    assert csv.field_size_limit() == limit


def test_long_headings_are_cut_in_the_context_alone(read):
    parent = "Be kind. " * 999 + "Sit."
    rules = read("md", f"# Forbidden\n- {parent}\n  - Shout.")
    assert rules == [
        Rule(parent, "1", "Forbidden"),
        Rule("Shout.", "2", f"Forbidden > {parent[:500]}"),
    ]


def test_rules_between_two_lines_of_dashes_are_no_front_matter(read):
    assert texts(read("txt", "---\nNote: be kind.\nSit.\n---\nGo.")) == [
        "Note: be kind.",
        "Sit.",
        "Go.",
    ]


def test_the_travel_guide_loads_without_warnings(read):
    rules = read("md", (ROOT / "docs/examples/travel-guide.md").read_bytes())
    assert 120 <= len(set(texts(rules))) == len(rules) <= 140
    assert all(" > " in rule.context for rule in rules)


def test_text_needs_no_other_library(tmp_path):
    (path := tmp_path / "rules.txt").write_text(SHOES)
    script = """import sys, pathlib
from lscg.rules.files import read_rules
read_rules(pathlib.Path(sys.argv[1]))
print({"yaml", "openpyxl", "markdown_it", "numpy", "torch"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script, path]).strip() == b"set()"


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("csv", "id,Text,rule\n1,I shout,007\n2,I shout,Be kind"),
        ("tsv", "rule_id\ttext\tlabel\n007\tI shout\tviolated\nBe kind\tI shout\t1.0"),
        ("jsonl", '{"text": "I shout", "id": "007"}\n{"text": "I shout", "rule": "Be kind"}'),
        ("yaml", "version: 1\npairs:\n- text: I shout\n  rules: [007, Be kind]"),
        ("xlsx", workbook(A=[["text", "rule"], ["I shout", "007"], ["I shout", "Be kind"]])),
    ],
    ids=["csv", "tsv", "jsonl", "yaml", "xlsx"],
)
def test_pairs(read, suffix, content):
    assert read(suffix, content, reader=read_pairs) == [("I shout", "007"), ("I shout", "Be kind")]


def test_rows_that_are_not_pairs_are_reported(read):
    content = "text,rule,is_relevant\nI shout,1,yes\nI sit,1,FALSE\nI go,1,\nI run,,1"
    reports = ["5: .*without its rule", "3: .*not labelled as pairs: 2"]
    assert read("csv", content, reports, read_pairs) == [("I shout", "1")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,rule,label\nI shout,1,maybe", "csv:2: cannot tell whether the 'label' 'maybe'"),
        ("text,norm\nI shout,1", "csv:1: pairs need .* has 'text', 'norm'"),
        ("text,rule\nI shout, loudly,1", "csv:2: the row has more cells"),
        ("text,rule\n", "has no pairs"),
    ],
)
def test_errors_in_pairs(read, content, message):
    with pytest.raises(LscgError, match=message):
        read("csv", content, reader=read_pairs)


WORD = st.text("abzÉßя中", min_size=1, max_size=5) | st.sampled_from(["no", "null", "rule", "id"])
SENTENCE = st.builds("{}{}{}.".format, WORD, st.sampled_from([" ", ", ", "; ", ' "', " | "]), WORD)
TEXT = SENTENCE | st.builds("{}{}{}".format, SENTENCE, st.sampled_from([": ", "\n\n* "]), WORD)
ID = st.sampled_from(["007", "1.10", "1", "1e3", "R-1", "no", "4.1(a)"])
RULES = st.lists(
    st.builds(Rule, TEXT, ID, st.just("") | WORD), min_size=1, unique_by=lambda rule: rule.id
)
WRITERS = {
    "csv": delimited,
    "tab": lambda rows: delimited(rows, "\t"),
    "tsv": lambda rows: delimited(rows, ";").encode("utf-16"),
    "xlsx": lambda rows: workbook(Sheet1=rows),
    "json": lambda rows: json.dumps({"data": objects(rows)}),
    "jsonl": lambda rows: "\n".join(map(json.dumps, objects(rows))),
    "yaml": lambda rows: yaml.safe_dump(objects(rows)),
}


def objects(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


@pytest.mark.parametrize("suffix", WRITERS)
@settings(max_examples=25)
@given(rules=RULES)
def test_round_trip(read, suffix, rules):
    rows = [[rule.id, rule.context, rule.text] for rule in rules]
    content = WRITERS[suffix]([["id", "section", "text"], *rows])
    assert read(suffix, content) == rules
    assert read(suffix, content, reader=read_pairs) == [(rule.text, rule.id) for rule in rules]


@pytest.mark.parametrize("suffix", ["txt", "md"])
@settings(max_examples=25)
@given(lines=st.lists(SENTENCE, min_size=1), mark=st.sampled_from(["- ", "1. ", "\n"]))
def test_round_trip_of_lines(read, suffix, lines, mark):
    rules = read(suffix, "".join(f"{mark}{line}\n" for line in lines))
    assert rules == [Rule(line, str(position)) for position, line in enumerate(lines, 1)]
