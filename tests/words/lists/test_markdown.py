import pytest

from lscg.words.entry import Entry

GUIDE = r"""---
title: Guide
aliases:
  - /old
---

Some prose, which is no entry.

**Avoid** | **Prefer**
--- | ---
**leverage, harness** | **use, apply**
basically | (omit)
& (ampersand) | and
both \_\_\_\_ and | and
`well, actually` | in fact
each and every | (either one)
{:.striped}
"""


def test_a_style_guide_table(lists):
    assert lists.entries("guide.md", GUIDE, reports=[(14, "blank")]) == [
        Entry("leverage", "use", "use, apply"),
        Entry("harness", "use", "use, apply"),
        Entry("basically", ""),
        Entry("&", "and", "ampersand"),
        Entry("well, actually", "in fact"),
        Entry("each and every", None, "(either one)"),
    ]


def test_bullets(lists):
    text = """# Words
- [Contents](#contents)
- Jargon:
  - **synergy**: vague
  - [x] utilize → use
1. `C#` - use "Java" instead
"""
    assert lists.entries("list.md", text) == [
        Entry("synergy", None, "vague"),
        Entry("utilize", "use"),
        Entry("C#", "Java"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "# List\n\nski\nno\n",
        "# List\n\nProse.\n\n```\nski\nno\n```\n",
        "- **ski** is a sport\n\n| Word |\n|---|\n| no |\n",
        "| Word |\n|---|\n| ski |\n\n## More\n\n| # | Term |\n|---|---|\n| 1 | no |\n",
        "| Word | Type |\n|---|\n| ski | a |\n| no | b |\n",
        "| | |\n|---|---|\n| ski | 1 |\n| no | 2 |\n",
        "<!-- old -->\n* [ski](http://example.invalid)\n* <b>no</b>\n",
    ],
)
def test_layouts_give_the_same_list(lists, text):
    assert lists.words("list.md", text) == ["ski", "no"]


def test_what_to_use_instead_is_not_banned(lists):
    text = "## Avoid\n- ski\n\n## Use instead:\n- walk\n"
    assert lists.words("list.md", text, reports=[(5, "Use instead")]) == ["ski"]


def test_other_tables_and_allowed_words_are_reported(lists):
    text = "|Word|\n|-|\n|ski|\n\n|City|Floor|\n|-|-|\n|Rome|2|\n\n## Allowed\n- walk\n"
    assert lists.words("list.md", text, reports=[(5, "table"), (10, "Allowed")]) == ["ski"]
