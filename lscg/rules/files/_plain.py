"""Plain text: one rule a line."""

import re

from lscg.rules.files._collector import Collector, after_lead_in
from lscg.rules.files._names import Role, ends_sentence, role_of

_COMMENT = re.compile(r"(?:#+|//)(?:\s|$)|[-=*_#]{3,}$")
_BULLET = re.compile(
    r"(?:(?:[-*+\u2013\u2014]|\(?\d{1,6}\)|\[\d+\]|\d{1,6}(?:\.\d+)*\.|\(?(?:[a-zA-Z]|[ivx]+)\))\s+"
    r"|[\u2022\u25e6\u25aa\u25cf\u00b7\uf0b7]\s*|\d{1,3}[.)](?=[A-Z][a-z]))(?:\[[ xX]\]\s+)?"
)
# "1.5 Litres" and "E. coli" start rules too, so these count only if most lines are marked.
_DOUBTFUL_NUMBER = re.compile(r"(?:\d+(?:\.\d+)+\s+|\d+\t\s*)(?=[^a-z\s])|(?:[a-zA-Z]|[ivx]+)\.\s+")
_QUOTED = re.compile(r'"((?:[^"]|"")++)",?|\u201c([^\u201d]+)\u201d,?')
_TITLE = re.compile(r"\b(?:rules|polic(?:y|ies)|guide(?:lines)?|conduct|handbook|norms)\b", re.I)


def read_plain(lines: list[str], out: Collector) -> None:
    content = [
        (number, line.expandtabs().index(text[0]), text)
        for number, line in enumerate(lines, 1)
        if (text := line.replace("\ufeff", "").strip()) and not _COMMENT.match(text)
    ]
    if len(content) > 1 and _is_title(content, lines):
        out.report(content[0][0], f"skipped the title {content.pop(0)[2][:40]!r}")
    marked = sum(bool(_BULLET.match(text) or _DOUBTFUL_NUMBER.match(text)) for *_, text in content)
    items = []
    for number, indent, text in content:
        mark = _BULLET.match(text)
        if not mark and marked > max(1, len(content) / 2):
            mark = _DOUBTFUL_NUMBER.match(text)
        # A marked line stands deeper than a bare one with the same indent.
        items.append((number, (indent, bool(mark)), _unquoted(text[mark.end() if mark else 0 :])))
    lead_ins: list[tuple[tuple[int, bool], str]] = []
    for position, (number, depth, text) in enumerate(items, 1):
        while lead_ins and lead_ins[-1][0] >= depth:
            lead_ins.pop()
        text = after_lead_in(lead_ins[-1][1] if lead_ins else "", text)
        if text.endswith(":") and position < len(items) and items[position][1] > depth:
            lead_ins.append((depth, text))
        else:
            out.add(number, text)


def _is_title(content: list[tuple[int, int, str]], lines: list[str]) -> bool:
    """Recognise "House rules", where it looks unlike the rules below it."""
    (number, _, first), *rest = content
    if role_of(first) is Role.TEXT:
        return True
    if ends_sentence(first) or first.count(" ") > 7 or _BULLET.match(first):
        return False
    below = lines[number].strip()
    if below and not below.strip("=-"):
        return True
    unlike = all(ends_sentence(text) or _BULLET.match(text) for *_, text in rest[:20])
    return bool(_TITLE.search(first)) and unlike and (not below or not first.endswith(":"))


def _unquoted(text: str) -> str:
    quoted = _QUOTED.fullmatch(text)
    return (quoted[1] or quoted[2]).replace('""', '"') if quoted else text
