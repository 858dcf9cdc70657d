"""Plain text: one entry a line, with comments."""

import re

from lscg.reading.rows import QUOTED, without_quotes
from lscg.words.lists._advice import join_notes, read_advice
from lscg.words.lists._collector import Collector
from lscg.words.lists._headers import is_surely_header, reads_as_title

_COMMENT_LINE = re.compile(r"#(?![^\W_])|//(?:\s|$)|;+\s|[-=*_]{3,}$")
_TRAILING_COMMENT = re.compile(r"(?<=\s)(?:#+|//)(?:\s|$)|(?:(?<=\s\s)|(?<=\t))#")
_UNSPACED_COMMENT = re.compile(r"(?:^|(?<=\s))#(?=[^\W\d])")
_BULLET = re.compile(r"(?:[-*+\u2022\u2013]|\d+[.)])\s+")
_ARROW = re.compile(r"(?<=\S)\s(?:-+>|=>)(?:\s|$)|(?<=[\w ])(?:->|=>|\u2192)(?=\s)|\b\u2192\b")
_UNSPACED_ARROW = re.compile(r"(?<=[^\s-]) ?(?:-+>|=>) ?")
_SIGNS = (" = ", ": ", " - ", " \u2013 ", " \u2014 ")
_REMARK = re.compile(r"(?<=\w) \(([^()|?]{3,})\)$")
_SINGLE_QUOTED = re.compile(r"['\u2018]([^'\u2018\u2019]{2,})['\u2019],?")
_SPECIAL = re.compile(r"""[#/;>(\u2192"\u201c]|^[-=*_'\u2018]""")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")


def content_lines(lines: list[str]) -> list[str]:
    """The lines that are neither blank nor comments."""
    return [text for line in lines if (text := line.strip()) and not _COMMENT_LINE.match(text)]


def read_plain(lines: list[str], out: Collector) -> None:
    content = content_lines(lines[:1000])
    # One "ptr->next" is an entry. In most lines, the arrow is the list's own.
    if sum("->" in text or "=>" in text for text in content) * 2 > len(content) > 1:
        lines = [
            _UNSPACED_ARROW.sub(" -> ", line) if not _ARROW.search(line) else line for line in lines
        ]
        content = content_lines(lines[:1000])
    bulleted = sum(bool(_BULLET.match(text)) for text in content) * 2 > len(content)
    title = _title(lines, content)
    content = content[bool(title) :]
    signs = (sign for sign in _SIGNS if all(sign in _unmarked(text) for text in content))
    sign = next(signs, "") if len(content) > 1 else ""
    separator = "" if sign else _inline_separator(content)
    for number, line in enumerate(lines, 1):
        text, note = line.strip(), None
        if text == title or (text.endswith(":") and _is_heading(lines, number - 1)):
            if not is_surely_header(text):
                out.report(number, f"read {text[:40]!r} as a heading, not as an entry")
            title = None
            continue
        if bulleted and (bullet := _BULLET.match(text)):
            text = text[bullet.end() :]
        if not (separator or sign) and not _SPECIAL.search(text):
            out.add(number, text)
            continue
        if not QUOTED.fullmatch(text):
            text, note = _split_comment(number, text, out)
        for item in _split(text, separator):
            word, advice = split_arrow(item.strip().replace("\\#", "#"))
            if sign and sign in word:
                word, _, rest = word.partition(sign)
                # What follows a colon or a dash may be a reason as well as a replacement.
                advice, note = (rest, note) if sign == " = " else ("", join_notes(rest, note))
            if remark := _REMARK.search(word):
                word, note = word[: remark.start()], join_notes(remark[1], note)
            out.add(number, unquoted(word), *read_advice(advice, note))


def _unmarked(text: str) -> str:
    return text[bullet.end() :] if (bullet := _BULLET.match(text)) else text


def _split(text: str, separator: str) -> list[str]:
    if not separator:
        return [text]
    # The text holds no NULs of its own.
    return [item.replace("\0", ",") for item in _THOUSANDS.sub("\0", text).split(separator)]


def split_arrow(text: str) -> tuple[str, str]:
    """Split "utilize -> use" into the word and the advice, which is empty without an arrow."""
    arrow = _ARROW.search(text)
    return (text[: arrow.start()].strip(), text[arrow.end() :]) if arrow else (text, "")


def unquoted(text: str) -> str:
    if single := _SINGLE_QUOTED.fullmatch(text):
        return single[1]
    return without_quotes(text)


def _title(lines: list[str], content: list[str]) -> str | None:
    """The first line, if it is "Banned words:" or the like."""
    if len(content) < 2:
        return None
    first = content[0]
    if is_surely_header(first) and first.endswith(":"):
        return first
    below = lines[[line.strip() for line in lines[:1000]].index(first) + 1]
    set_apart = first.endswith(":") or not below.strip("=- ")
    return first if reads_as_title(first) and (set_apart or is_surely_header(first)) else None


def _is_heading(lines: list[str], index: int) -> bool:
    """Whether a line such as "Legal:" opens a group of entries."""
    text, below = lines[index].strip(), "".join(lines[index + 1 : index + 2]).strip()
    opens = index == 0 or not lines[index - 1].strip()
    return opens and text[0].isupper() and bool(below) and not below.endswith(":")


def _split_comment(number: int, text: str, out: Collector) -> tuple[str, str | None]:
    if _COMMENT_LINE.match(text):
        return "", None
    note = None
    if comment := _TRAILING_COMMENT.search(text):
        text, note = text[: comment.start()].strip(), text[comment.end() :].strip()
    # A lone #hashtag is an entry. Among other words, it may as well start a comment.
    if " " in text and not _ARROW.search(text) and (comment := _UNSPACED_COMMENT.search(text)):
        out.report(
            number,
            f"read {text[comment.start() :][:40]!r} as a comment: "
            "put a space after the # if it is one, or a backslash before it if not",
        )
        text, note = text[: comment.start()], text[comment.end() :]
    return text, note


def _inline_separator(content: list[str]) -> str:
    """Recognise "ski, swim, run", whose lines each hold many entries."""
    if not content or any(_ARROW.search(text) or QUOTED.fullmatch(text) for text in content):
        return ""
    for separator in ",;":
        *full, last = (
            _THOUSANDS.sub("", _TRAILING_COMMENT.split(text)[0].strip()) for text in content
        )
        # One such line above a plain one is a phrase: "ready, set, go".
        if len(full) == 1 and separator not in full[0][-1:] + last:
            continue
        if full and all(text.count(separator) >= 2 or text.endswith(separator) for text in full):
            return separator
        unspaced = re.search(rf"[^\W\d]{separator}\S", last)
        if not full and (last.count(separator) >= 2 or unspaced):
            return separator
    return ""
