"""Rules that a file marks as always on."""

from dataclasses import replace

import pytest

from lscg.rules.files import read_rules

FILES = {
    "rule.txt": "Be honest. [always]\nTip waiters.\n",
    "rule.md": "- (Always on) Be honest.\n- Tip waiters.\n",
    "section.md": "## Conduct [always]\n\n- Be honest.\n\n## Meals\n\n- Tip waiters.\n",
    "heading.md": "## Always on\n\n- Be honest.\n\n## Meals\n\n- Tip waiters.\n",
    "table.md": "| rule | always |\n| - | - |\n| Be honest. | \u2713 |\n| Tip waiters. | no |\n",
    "lead-in.txt": "Always on:\n- Be honest.\n\nTip waiters.\n",
    "column.csv": "rule,Always On\nBe honest.,x\nTip waiters.,\n",
    "column.tsv": "always\trule\nTRUE\tBe honest.\nFALSE\tTip waiters.\n",
    "field.json": '[{"rule": "Be honest.", "always": true}, {"rule": "Tip waiters."}]',
    "section.yaml": "- {title: Conduct, always_on: true, rules: [Be honest.]}\n"
    "- {title: Meals, always_on: false, rules: [Tip waiters.]}\n",
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
def test_a_mark_is_read_and_is_no_part_of_the_rule(tmp_path, name):
    (tmp_path / name).write_text(FILES[name])
    rules = read_rules(tmp_path / name)
    assert [(own.text, own.always) for own in rules] == [
        ("Be honest.", True),
        ("Tip waiters.", False),
    ]
    assert not any("always" in own.context.lower() for own in rules)


def test_the_word_alone_is_no_mark(tmp_path):
    (tmp_path / "rules.md").write_text("## Always\n\n- Tip waiters.\n- Do not (always) pay.\n")
    assert [(own.context, own.always) for own in read_rules(tmp_path / "rules.md")] == [
        ("Always", False)
    ] * 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "content", "marked"),
    [
        ("a.md", "- Never invent facts.{}\n  - Do not guess prices.\n- Tip waiters.", [1, 1, 0]),
        ("a.md", "Never invent facts.{}\n\n- Do not guess prices.", [1, 0]),
        ("a.md", "You must never:\n\n- invent facts{}\n- guess prices", [1, 0]),
        ("a.md", "You must never:\n\n-{} invent facts\n- guess prices", [1, 0]),
        ("a.md", "You must never{}:\n\n- invent facts\n- guess prices", [1, 1]),
        ("a.md", "## You must never{}:\n\n- invent facts\n\n## Meals\n\n- Tip waiters.", [1, 0]),
        ("a.md", "- Conduct{}\n  - Be honest.\n- Tip waiters.", [1, 0]),
        ("a.txt", "You must never:\n-{} invent facts\n- guess prices", [1, 0]),
        ("a.txt", "You must never{}:\n- invent facts\n- guess prices", [1, 1]),
        ("a.txt", "You must never:{}\n- invent facts\n- guess prices", [1, 1]),
    ],
)
def test_a_mark_among_lead_ins_changes_nothing_else(tmp_path, name, content, marked):
    def read(mark):
        (tmp_path / name).write_text(content.format(mark))
        return read_rules(tmp_path / name)

    assert [own.always for own in read(" [always]")] == marked
    assert [replace(own, always=False) for own in read(" [always]")] == read("")


def test_a_markdown_tables_mark_is_read_beside_other_cells(tmp_path):
    rows = "| Be honest. | yes | high |\n| Tip waiters. | no | low |\n"
    (tmp_path / "a.md").write_text(f"| rule | always | severity |\n| - | - | - |\n{rows}")
    assert [(own.text, own.always) for own in read_rules(tmp_path / "a.md")] == [
        ("Be honest. (severity: high)", True),
        ("Tip waiters. (severity: low)", False),
    ]
