"""The parts of Markdown and plain text that a rewrite must leave alone."""

import regex

LINE_END = r"(?:\r\n|\n|\r)"
MARKER = r"(?:\#{1,6}|[-*+\N{BULLET}]|\d{1,9}[.)]|\[[ xX]\]|\[\^\w+\]:)[ \t]+"
"""Opens a heading, a list item or a footnote."""
LINE_PREFIX = rf"(?:[ \t>\ufeff]|{MARKER})*+"

# A list, since "ends.Then" is a typing slip and "Node.js" is prose.
_SUFFIXES = "com|org|net|io|txt|md|rst|csv|json|ya?ml|toml|xml|html?|css|py|sh|pdf|png|jpe?g"

LITERAL = "|".join(
    (
        r"(?<!`)(?P<ticks>`++).{1,1000}?(?<!`)(?P=ticks)(?!`)",
        r"<(?P<tag>code|kbd|samp)\b[^<>]{0,1000}+>.{0,1000}?</(?P=tag)>",
        r"<\w+://[^\s<>]*+>",
        r"\b(?:[a-z]{2,12}://|www\.)[^\s<>\]|]*[^\s<>\]|).,;:!?*\"']",
        r"(?<![\w.+-])[^\W_][\w.+-]*+@[\w-]++(?:\.[\w-]++)+",
        r"(?<![\w/\\.*<)\]-])(?:~?/|\.\.?/|[A-Za-z]:\\)[\w.][\w./\\-]*(?<!\.)",
        rf"(?<![^\W_]|[./-])[^\W_][\w./-]{{0,200}}\.(?:{_SUFFIXES})(?![^\W_])",
        r"(?<![^\s(\[])--[a-z][a-z-]*+(?<!-)",
        r"(?<![^\W_]|\.)[^\W_][\w.]{0,200}+\(\)",
        r"\$?\{\{?(?!\s*\")[^{}\r\n]{0,80}\}\}?",
        r"%(?:\(\w+\))?[sd]\b",
        r"&\#?\w++;",
        r"(?<![^\W_]_*)[^\W_]++(?:_++[^\W_]++)+",
    )
)
"""Stands in a sentence like a word: code, an address, a path, a flag, a field, an identifier."""

MARKUP = "|".join(
    (
        r"\]\((?:[^()\r\n]|\([^()\r\n]*+\))*+\)",
        r"\]\[[^\[\]\r\n]*+\]",
        r"\[\^\w+\]",
        r"</?[A-Za-z][\w-]*+(?:\s[^<>]{0,1000}+)?/?>",
        r"!?\[|\]",
        r"(?<=[^\s*_~])[*_]++|(?<![*_])[*_]++(?=\S)|~~",
    )
)
"""Wraps words and is not read aloud: emphasis, links, tags."""

_LINE = regex.compile(rf"[^\r\n]*{LINE_END}|[^\r\n]+")


def lines_of(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, a form feed ends none."""
    return _LINE.findall(text)
