import pytest

from lscg.words.entry import Entry


@pytest.mark.parametrize(
    "text",
    [
        "ski\nfree trial",
        "ski\rfree trial\r",
        "ski\r\r\nfree trial\r\n\x1a",
        "\n  ski \t\n\n\nfree\xa0 trial\n",
        "# winter\nski\n## legal\n#\n// more\n; more\n-----\nfree trial\n",
        "Banned words:\nski\nfree trial\n",
        "- ski\n- free trial\n",
        "1. ski\n2. free trial\n",
        '"ski"\n"free trial"\n',
        "ski,free trial\n",
        "ski,\nfree trial,\n",
        "ski\n\ufefffree trial\n\0\0",
        "```\nski\nfree trial\n```\n",
    ],
)
def test_layouts_give_the_same_list(lists, text):
    assert lists.words("list.txt", text) == ["ski", "free trial"]


def test_punctuation_and_odd_words_stay_entries(lists):
    words = ["word", "C#", "#ad", "#1 seller", "issue #1", "C++", "a.m.", "f**k", "what?", "[sic]"]
    words += [
        "\\section",
        "said, his voice low",
        "no",
        ";)",
        "http://a.b/c?d=e",
        "-ish",
        "->",
        "A*",
    ]
    assert lists.words("list.txt", "\n".join(words)) == words


def test_comments_become_notes_and_arrows_replacements(lists):
    assert lists.entries("list.txt", "C# # a rival\nutilize -> use  #wordy\nvery => (omit)\n") == [
        Entry("C#", None, "a rival"),
        Entry("utilize", "use", "wordy"),
        Entry("very", ""),
    ]


def test_a_doubtful_comment_is_reported_and_can_be_escaped(lists):
    text = "#my words\nski #old\nbuy \\#crypto\n"
    reports = [(1, "#my words"), (2, "#old")]
    assert lists.words("list.txt", text, reports=reports) == ["ski", "buy #crypto"]


def test_one_line_of_many_words(lists):
    assert lists.words("list.txt", "ski, swim, free trial\n") == ["ski", "swim", "free trial"]
    assert lists.words("list.txt", "well, actually\n") == ["well, actually"]


def test_patterns_are_spelled_out_or_reported(lists):
    text = "colou?r\n\\bfoo\\w+\ngr(a|e)y\nswim*\n"
    words = lists.words("list.txt", text, reports=[(2, "foo"), (4, "wildcard")])
    assert words == ["color", "colour", "gray", "grey", "swim*"]


def test_headings_are_reported(lists):
    text = "Acme style guide\n=====\nski\n\nLegal:\nfree trial\n"
    reports = [(1, "heading"), (5, "heading")]
    assert lists.words("list.txt", text, reports=reports) == ["ski", "free trial"]


def test_a_sign_on_every_line_divides_it(lists):
    assert lists.entries("list.txt", "a = b\nc = d\n") == [Entry("a", "b"), Entry("c", "d")]
    assert lists.entries("list.txt", "a: b\nc: d\n")[0] == Entry("a", None, "b")
    assert lists.words("list.txt", "re: you\nski\n") == ["re: you", "ski"]
