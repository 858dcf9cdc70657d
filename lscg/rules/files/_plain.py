"""Plain text: one rule a line."""

import re

from lscg.reading.rows import without_quotes
from lscg.rules.files._always import unmarked
from lscg.rules.files._collector import Collector, after_lead_in
from lscg.rules.files._names import Role, ends_sentence, role_of
from lscg.rules.files._wording import is_label, reads_as_rule

_COMMENT = re.compile(r"(?:#+|//)(?:\s|$)|[-=*_#]{3,}$")
_BULLET = re.compile(
    r"(?:(?:[-*+\u2013\u2014]|\(?\d{1,6}\)|\[\d+\]|\d{1,6}(?:\.\d+)*\.|\(?(?:[a-zA-Z]|[ivx]+)\))\s+"
    r"|[\u2022\u25e6\u25aa\u25cf\u00b7\uf0b7]\s*|\d{1,3}[.)](?=[A-Z][a-z]))(?:\[[ xX]\]\s+)?"
)
# "1.5 Litres" and "E. coli" start rules too, so these count only if most lines are marked.
_DOUBTFUL_NUMBER = re.compile(r"(?:\d+(?:\.\d+)+\s+|\d+\t\s*)(?=[^a-z\s])|(?:[a-zA-Z]|[ivx]+)\.\s+")
_TITLE = re.compile(r"\b(?:rules|polic(?:y|ies)|guide(?:lines)?|conduct|handbook|norms)\b", re.I)

# The indent, and whether there is a mark: a marked line stands deeper than a bare one.
Depth = tuple[int, bool]


def read_plain(lines: list[str], out: Collector) -> None:
    content = [
        (number, line.expandtabs().index(text[0]), text)
        for number, line in enumerate(lines, 1)
        if (text := line.replace("\ufeff", "").strip()) and not _COMMENT.match(text)
    ]
    if len(content) > 1 and _looks_like_title(content, lines):
        number, _, first = content[0]
        # Dropping a rule would shift every id, so a title has to stand apart.
        if _stands_apart(content, lines):
            out.report(number, f"skipped the title {content.pop(0)[2][:40]!r}")
        elif not first.endswith(":"):
            out.report(number, f"read {first[:40]!r} as a rule: put a blank line after a title")
    items = _items(content)
    lead_ins: list[tuple[Depth, str]] = []
    for position, (number, depth, text) in enumerate(items, 1):
        while lead_ins and lead_ins[-1][0] >= depth:
            lead_ins.pop()
        text = after_lead_in(lead_ins[-1][1] if lead_ins else "", text)
        leads_in = unmarked(text)[0].endswith((":", "\uff1a")) or text.endswith(":")
        if leads_in and position < len(items) and items[position][1] > depth:
            lead_ins.append((depth, text))
            continue
        if leads_in:
            out.report(number, f"read {text[:40]!r} as a rule: indent the lines that it leads into")
        out.add(number, text)


def _items(content: list[tuple[int, int, str]]) -> list[tuple[int, Depth, str]]:
    """Remove the marks, and join a marked line with the indented ones that it wraps onto."""
    margin = min((indent for _, indent, _ in content), default=0)
    marked = bare = 0
    for _, indent, text in content:
        if _BULLET.match(text) or _DOUBTFUL_NUMBER.match(text):
            marked += 1
        elif indent == margin:
            bare += 1
    items: list[tuple[int, Depth, list[str]]] = []
    for number, indent, text in content:
        mark = _BULLET.match(text)
        if not mark and marked > max(1, bare):
            mark = _DOUBTFUL_NUMBER.match(text)
        if items and not mark:
            start, (outer, is_marked), parts = items[-1]
            is_below = is_marked and indent > outer and number == start + len(parts)
            if is_below and len(parts) == 1 and is_label(parts[0]) and text[0].isupper():
                parts[0] = parts[0].removesuffix(":") + ":"
            if is_below and not parts[-1].endswith((":", "\uff1a")):
                parts.append(text)
                continue
        items.append((number, (indent, bool(mark)), [text[mark.end() if mark else 0 :]]))
    return [(number, depth, without_quotes(" ".join(parts))) for number, depth, parts in items]


def _looks_like_title(content: list[tuple[int, int, str]], lines: list[str]) -> bool:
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
    return bool(_TITLE.search(first)) and unlike and not reads_as_rule(first)


def _stands_apart(content: list[tuple[int, int, str]], lines: list[str]) -> bool:
    number, _, first = content[0]
    # As a lead-in, "Rules:" would add nothing.
    heads_list = role_of(first) is Role.TEXT and bool(_BULLET.match(content[1][2]))
    return heads_list or not lines[number].strip().strip("=-")
