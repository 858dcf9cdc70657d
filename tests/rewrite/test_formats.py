"""Each format's prose changes, and nothing else. The documents are model-written."""

# ruff: noqa: E501

import csv
import io
import json
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lscg.documents.document import Document
from lscg.documents.formats import FORMATS
from lscg.documents.unhiding import cut_between_escapes, unhidden
from lscg.errors import LscgError
from lscg.words.entry import Entry
from lscg.words.wordlist import WordList
from tests.rewrite.fakes import engine_knowing, revised

ODD = 'a*b* <i> "c", [d](e) | `f` & \\'
WORDS = WordList(
    [
        *(
            Entry("utilize", "use"),
            Entry("in order to", "to"),
            Entry("click here", "read the guide"),
        ),
        *(Entry("basically", ""), Entry("odd", ODD), Entry("aid", "assistance")),
        *(Entry("manual", "user handbook"), Entry("sum", "=SUM(A1)")),
        *(Entry("cheap", 'so-called "thrifty"'), "dog", "table"),
    ]
)


def rewritten(document, kind, on_failure="fail"):
    engine = engine_knowing({"dog": "old hound"})
    return revised(document, WORDS, engine, format_=FORMATS[kind]).whole(on_failure)


# A capital U marks prose, and a small one what must stay.
@pytest.mark.parametrize(
    ("kind", "document"),
    [
        ("markdown", "---\nutilize: utilize\n---\nUtilize it.\n\n---\n\nUtilize it.\n\n---\n"),
        ("markdown", "+++\nutilize = 1\n+++\n# Utilize {#utilize}\n\n    utilize\n"),
        ("markdown", "> Utilize `a\n> utilize` and $utilize$.\n>\n> ~~~\n> utilize\n> ~~~\n"),
        ("markdown", "Utilize [utilize], [utilize][] and [Utilize][utilize].\n\n[utilize]:\n  utilize\n"),
        ("markdown", '![Utilize](utilize "utilize") <http://a.b/utilize> [[utilize]] Utilize[^utilize]\n\n[^utilize]: Utilize\n'),
        ("markdown", "| Utilize | `utilize` |\n| - | - |\n| é \\| 😀 | Utilize |\r\n"),
        ("markdown", "<div class='utilize'>\nUtilize <code>utilize</code>\n</div>\n\nA <kbd>utilize</kbd>. Utilize.\n"),
        ("markdown", "1. Utilize\\\n   Utilize \\* &copy; a\\_utilize\r\rUtilize"),
        ("text", "\tUtilize it.\n\n        Utilize `utilize`.\n\n```\nutilize\n```\n\x1b[1mUtilize\x1b[0m"),
        ("html", "<!doctype html><title>Utilize</title><p id=utilize>Utilize<!-- utilize --></p><style>utilize{}</style>"),
        ("html", "<pre><b>utilize</b></pre>Utilize &amp R&D <![utilize]> <a href='?utilize>'>Utilize</a> 1 < 2 <b utilize"),
        ("html", "<p>\r\n  Utilize {{ utilize }} {% if utilize %}\r\n  <textarea>utilize</textarea>Utilize</p>"),
        ("rst", "Utilize it\n==========\n\n*Utilize* ``utilize`` :ref:`utilize` utilize_ |utilize|\n\n.. utilize\n"),
        ("rst", ".. note:: Utilize it\n   and ``utilize``. Utilize::\n\n      utilize\n\n.. code-block:: utilize\n\n   utilize\n"),
        ("rst", "- Utilize\n\n>>> utilize\n\n:utilize: Utilize\n\n=== =======\na   utilize\n\nb   utilize\n=== =======\n\nUtilize.\n"),
        ("rst", "utilize it\n----------\n\nUtilize `utilize it`_.\n"),
        ("json", '{"utilize": ["Utilize", {"a": "x\\n\\nUtilize `utilize` \\u00e9 \\ud83d\\ude00"}]} // utilize\n'),
        ("jsonl", '{"a": "Utilize\\n```\\nutilize\\n```"}\n\n"Utilize é"\n'),
        ("csv", 'utilize;b\r\nUtilize, a; "Utilize ""x""\r\nUtilize"\r\n=utilize(1);2'),
        ("csv", "Export\nutilize;b\n1;Utilize\n"),
        ("csv", "sep=;\nutilize;b\n1;Utilize, a\n"),
        ("text", "Utilize git@a.org:b/utilize.git a.com/b/utilize src/utilize/x.js docs/utilize/ @utilize $utilize :utilize: and/or Utilize"),
        ("html", "<p>Utilize <%= utilize %></p><% if utilize.any? %>Utilize it<% end %>"),
        ("markdown", "Utilize utilize=on or mode=utilize. Utilize = it."),
        ("text", '{"utilize": "Utilize", "b": {"utilize": 1}}'),
        ("markdown", "Utilize https://a.b/c?q[]=utilize\n\n(utilize)=\n\n::: utilize\n\nimport utilize from './a'\n"),
        ("markdown", "{% highlight sh %}\nutilize\n\nutilize\n{% endhighlight %}\n\nUtilize it."),
        ("tsv", 'a\tutilize\n"Utilize\tUtilize "it"\n'),
    ],
)  # fmt: skip
def test_only_prose_changes_and_only_prose_is_checked(kind, document):
    assert rewritten(document, kind).text == document.replace("Utilize", "Use")
    found = Document(document, FORMATS[kind]).matches(WORDS)
    assert [document[own.start : own.end] for own in found] == ["Utilize"] * document.count(
        "Utilize"
    )


@pytest.mark.parametrize(
    ("kind", "document", "expected"),
    [
        ("html", "<p>Do it in&#160;order&#160;to go 5&nbsp;km.</p>", "<p>Do it&#160;to go 5&nbsp;km.</p>"),
        ("html", "<h2>In order</h2><p>to utilize</p>", "<h2>In order</h2><p>to use</p>"),
        ("html", "Stay in <a>order to</a> utilize", "Stay in <a>order to</a> use"),
        ("html", "See the <a>manual</a> now", "See the <a>user handbook</a> now"),
        ("html", "Get a <b>aid</b>", "Get an <b>assistance</b>"),
        ("html", "Caf&eacute;s util&#105;ze&nbsp;it in\n  order to win", "Caf&eacute;s use&nbsp;it\n  to win"),
        ("html", "It is odd", 'It is a*b* &lt;i&gt; "c", [d](e) | `f` &amp; \\'),
        ("markdown", "So [click here](a) in order to pay.", "So [read the guide](a) to pay."),
        ("markdown", "A [dog](a) barks.", "An [old hound](a) barks."),
        ("markdown", "It is odd", 'It is a\\*b\\* \\<i> "c", \\[d\\](e) \\| \\`f\\` & \\\\'),
        ("markdown", "Basically # a.\n\nBasically b.", "Basically # a.\n\nB."),
        ("rst", "Aid\n===\n\nAid me\n==============\n", "Aid\n===\n\nAssistance me\n==============\n"),
        ("csv", "Export\na;b;c\n1;cheap;2", 'Export\na;b;c\n1;"so-called ""thrifty""";2'),
        ("markdown", "# Utilize it\n\n# Utilize\n\n[a](#utilize-it)", "# Utilize it\n\n# Use\n\n[a](#utilize-it)"),
        ("text", '["It is cheap"]', '["It is cheap"]'),
        ("csv", "a,b\n1,sum\n2,utilize", "a,b\n1,sum\n2,use"),
        ("tsv", "a\tb\nin order\tto utilize", "a\tb\nin order\tto use"),
    ],
)  # fmt: skip
def test_a_replacement_stays_in_its_place_and_stays_text(kind, document, expected):
    assert rewritten(document, kind).text == expected


@pytest.mark.parametrize(
    ("kind", "document", "expected", "status"),
    [
        ("html", "<table><td>a table</td></table>", "<table><td>a █████</td></table>", "failed"),
        ("html", "<code>t&#97;ble</code> t&#97;ble", "<code>t&#97;ble</code> █████████", "masked"),
        ("json", '{"table": "a\\ntable"}', '{"table": "a\\n█████"}', "failed"),
        ("markdown", "Run `table`.", "Run `█████`.", "masked"),
        ("text", '{"a": "b\\ntable"}', '{"a": "b\\n█████"}', "masked"),
    ],
)
def test_masking_never_breaks_the_structure(kind, document, expected, status):
    result = rewritten(document, kind, "mask")
    assert (result.text, result.status) == (expected, status)


@pytest.mark.parametrize(
    ("kind", "document", "cause"),
    [
        ("json", '{"a": 1}\n{"a": }', "line 2 is not JSON"),
        ("csv", 'a,b\n1,"open\n', "a quote in line 2"),
        ("text", "a" * 10_000_001, "at most 10,000,000"),
    ],
    ids=["json", "csv", "long"],
)
def test_what_cannot_be_read_is_named(kind, document, cause):
    with pytest.raises(LscgError, match=cause):
        rewritten(document, kind)


WORDY = [
    "utilize",
    "Basically",
    "odd",
    "dog",
    "in order",
    "to",
    "é",
    " ",
    " ",
    " ",
    "\n",
    "\n\n",
    ". ",
]


def documents(*markup):
    return st.lists(st.sampled_from([*WORDY, *markup]), max_size=24).map("".join)


def markdown_skeleton(document):
    """By another parser than ours. Emphasis goes with a word that is left out."""
    tokens = MarkdownIt().parse(document)
    tokens += [child for token in tokens for child in token.children or ()]
    return [
        (own.type, own.attrs, own.content * own.type.startswith(("code", "fence")))
        for own in tokens
        if not own.type.startswith(("text", "em_", "strong_"))
    ]


@settings(max_examples=300)
@given(
    documents(
        *("# ", "- ", "1. ", "> ", "    ", "`", "```", "*", "**", "_", "[", "]", "](dog)", "!["),
        *("[dog]: /utilize", "<b>", "</b>", "<div>", "\\", "&amp;", "===", "  \n"),
    )
)
def test_markdown_keeps_its_structure_code_and_targets(document):
    assert markdown_skeleton(rewritten(document, "markdown").text) == markdown_skeleton(document)


class HtmlSkeleton(HTMLParser):
    def __init__(self, document):
        super().__init__()
        self.seen = []
        self.feed(document)

    def handle_starttag(self, *tag):
        self.seen.append(tag)

    handle_endtag = handle_comment = handle_starttag

    def handle_data(self, data):
        if self.cdata_elem:
            self.seen.append(data)


@settings(max_examples=300)
@given(
    documents(
        *("<p>", "</p>", "<a href='dog'>", "</a>", "<script>", "</script>", "<!--", "-->", "<br/>"),
        *("&", "&lt;", "<", ">", "<code>", "</code>"),
    )
)
def test_html_keeps_its_tags_scripts_and_targets(document):
    assert HtmlSkeleton(rewritten(document, "html").text).seen == HtmlSkeleton(document).seen


@given(st.lists(st.tuples(documents(), st.sampled_from([
    "::\n\n   utilize dog\n\n", " ``utilize dog`` ", " `dog <utilize>`_ ", "\n\n.. _utilize: dog\n\n",
    "\n\n.. code:: dog\n\n   utilize\n\n", " :ref:`utilize` ",
])), max_size=4))  # fmt: skip
def test_rst_keeps_its_code_and_targets(parts):
    document = "".join(f"So {' '.join(prose.split())} it{code}" for prose, code in parts)
    text = rewritten(document, "rst").text
    for _, code in parts:
        assert text.count(code) == document.count(code)
    assert "So utilize it" not in text


def shape(value):
    if isinstance(value, dict):
        return {key: shape(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(shape, value))
    return str if isinstance(value, str) else value


TEXTS = documents('"', "\\", ",", "\t", "😀", "`")
VALUES = st.recursive(
    TEXTS | st.integers() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)


@given(VALUES, st.booleans(), st.sampled_from(["mask", "fail"]))
def test_json_keeps_its_keys_and_its_shape(value, ascii_only, on_failure):
    text = rewritten(json.dumps(value, ensure_ascii=ascii_only), "json", on_failure).text
    assert shape(json.loads(text)) == shape(value)


@given(
    st.lists(st.tuples(TEXTS, TEXTS), max_size=4), st.sampled_from([("csv", ","), ("tsv", "\t")])
)
def test_a_table_keeps_its_header_rows_and_columns(rows, kind):
    csv.writer(file := io.StringIO(), delimiter=kind[1]).writerows([("dog", "odd"), *rows])
    text = rewritten(file.getvalue(), kind[0]).text
    header, *after = csv.reader(io.StringIO(text, newline=""), delimiter=kind[1])
    assert (header, list(map(len, after))) == (["dog", "odd"], [2] * len(rows))
    assert [row[0] for row in after if row[0] == "utilize"] == []


@given(
    st.lists(
        documents("\\n", "\\\\", "\\u00", "e9", "\\ud83d", "\\ude00", "\x1b[", "1m"), max_size=5
    )
)
def test_escapes_are_undone_wherever_a_stream_is_cut(chunks):
    pieces = [unhidden(chunk, is_json=True) for chunk in cut_between_escapes(chunks)]
    assert "".join(pieces) == unhidden("".join(chunks), is_json=True)
    assert len("".join(pieces)) == len("".join(chunks))
