"""Markdown tables and bullet lists. Headings and the prose around them are not entries."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from lscg.reading.markdown import CELL_BORDER, TASK_BOX
from lscg.reading.rows import Row
from lscg.reading.tables import Table, find_table
from lscg.words.lists._advice import join_notes, read_advice
from lscg.words.lists._collector import Collector
from lscg.words.lists._headers import names_allowed_words
from lscg.words.lists._layout import WORDS
from lscg.words.lists._plain import read_plain, split_arrow, unquoted
from lscg.words.lists._table import read_tables

_INLINE_MARKUP = re.compile(r"[\\`*_\[<&~]")
# Markdown would take the stars of "b*llsh*t" for emphasis. A noncharacter stands in for them.
_STARRED_WORD = re.compile(r"(?<![\w*])\w++(?:\*++\w++)+")
_KEPT_STAR = "\ufdd0"
_LEAD_IN = re.compile(r"^(\*\*[^*:]+\*\*) +(?=\w)")
_CONTENTS_LINK = re.compile(r"\[[^\]]*\]\(#[^)]*\)")
_EXPLANATION = re.compile(r":\s|\s(?:-{1,2}|\u2013)\s|\u2014")
_INSTEAD = re.compile(r"(?:use|say|try|prefer|write|replace with):? (.+?)(?: instead)?\.?", re.I)
_INSTEAD_HEADING = re.compile(r"\W*(?:use|say|try|write)(?: these| this)? instead\W*", re.I)
_GLOSS = re.compile(r"(?<=\s)\(([^()]+)\)$")
# Code spans are set in curly quotes while a cell is read, so that their commas stay.
_LISTED_WORD = re.compile(r'(?:"[^"]*"|\u201c[^\u201d]*\u201d|[^,;]|[,;](?=\S))+')
_CODE = re.compile("\u201c([^\u201d]*)\u201d")


def read_markdown(text: str, column: str | None, out: Collector) -> None:
    # Inline markup is parsed only in the few cells that have any, which is much faster.
    tokens = MarkdownIt().enable("table").disable("inline").parse(text)
    _Document(tokens, out).read(column)


class _Document:
    def __init__(self, tokens: list[Token], out: Collector) -> None:
        self.tokens = tokens
        self.out = out
        self.inline = MarkdownIt().enable("strikethrough")
        self.lines: list[int] = []
        """The line of each entry, to put tables and bullets back in file order."""

    def read(self, column: str | None) -> None:
        first = len(self.out.entries)
        tables = list(self._tables(column))
        bullets = [] if tables and column else list(self._bullets())
        if not tables and not bullets:
            self._read_lines()
            return
        read_tables(tables, column, self.out, self._add)
        only_allowed = not tables and all(_heads_good_words(name) for name, _ in bullets)
        for heading, token in bullets:
            if _heads_good_words(heading) and not only_allowed:
                self.out.skip_allowed(
                    _line(token), f"skipped an item under the heading {heading!r}"
                )
            else:
                self._read_bullet(token)
        ordered = sorted(zip(self.lines, self.out.entries[first:], strict=True), key=lambda p: p[0])
        self.out.entries[first:] = [entry for _, entry in ordered]

    def _under_headings(self) -> Iterator[tuple[str, int, Token]]:
        heading = ""
        for position, token in enumerate(self.tokens):
            if token.type == "heading_open":
                heading = self.tokens[position + 1].content
            yield heading, position, token

    def _tables(self, column: str | None) -> Iterator[Table]:
        rows: list[Row] = []
        for heading, position, token in self._under_headings():
            if token.type == "tr_open":
                rows.append(Row(_line(token), []))
            elif token.type in ("th_open", "td_open"):
                rows[-1].cells.append(self._text(self.tokens[position + 1].content))
            elif token.type == "table_close":
                body = [row for row in rows[1:] if any(row.cells)]
                if any(rows[0].cells):
                    yield Table(list(map(unquoted, rows[0].cells)), body, rows[0].line, heading)
                elif body:
                    yield find_table(body, WORDS, column, heading)
                rows = []
            elif token.type == "inline" and (loose := self._loose_rows(token)):
                yield find_table(loose, WORDS, column, heading)

    def _loose_rows(self, paragraph: Token) -> list[Row]:
        """Read a table whose rule is missing or does not fit, which Markdown shows as prose."""
        lines = paragraph.content.split("\n")
        if not all(line.startswith("|") for line in lines):
            return []
        return [
            Row(number, [self._text(cell) for cell in CELL_BORDER.split(line)[1:]])
            for number, line in enumerate(lines, _line(paragraph))
            if line.strip("|-: ")
        ]

    def _bullets(self) -> Iterator[tuple[str, Token]]:
        for heading, position, token in self._under_headings():
            following = self.tokens[position + 1 : position + 5]
            if token.type != "list_item_open" or following[0].type != "paragraph_open":
                continue
            item = following[1]
            if following[3].type in ("bullet_list_open", "ordered_list_open"):
                if not item.content.endswith((":", ":**")):
                    self.out.report(_line(item), f"read {item.content[:40]!r} as a category")
            elif not _CONTENTS_LINK.fullmatch(item.content):
                yield heading, item

    def _read_bullet(self, item: Token) -> None:
        text = self._text(_LEAD_IN.sub(r"\1: ", TASK_BOX.sub("", item.content)))
        word, advice = split_arrow(text)
        note = None
        if not advice and unquoted(text) == text:
            word, *rest = _EXPLANATION.split(text, maxsplit=1)
            note = "".join(rest).strip()
            if instead := _INSTEAD.fullmatch(note):
                advice, note = instead[1], None
        self._add(_line(item), word, *read_advice(advice, note), False)

    def _read_lines(self) -> None:
        """Without tables or bullets, the list is in code blocks, or else in bare lines."""
        blocks = [token for token in self.tokens if token.type in ("fence", "code_block")]
        paragraphs = [
            token
            for opening, token in zip(self.tokens, self.tokens[1:], strict=False)
            if opening.type == "paragraph_open"
        ]
        lines: list[str] = []
        for token in blocks or paragraphs:
            lines += [""] * (_line(token) - 1 + (token.type == "fence") - len(lines))
            content = token.content.rstrip("\n").split("\n")
            lines += content if blocks else [self._text(line.rstrip("\\")) for line in content]
        read_plain(lines, self.out)

    def _add(
        self, line: int, cell: str, replacement: str | None, note: str | None, cased: bool
    ) -> None:
        """Add the words of a cell such as "assist, assistance" or "/ (slash)"."""
        if "___" in cell:
            self.out.report(line, f"skipped {cell[:40]!r}: a blank to fill in cannot be matched")
            return
        note = note and _CODE.sub(r"\1", note)
        for listed in _LISTED_WORD.findall(cell):
            word, gloss = listed.strip(), None
            if found := _GLOSS.search(word):
                word, gloss = word[: found.start()].strip(), found[1]
            before = len(self.out.entries)
            self.out.add(line, unquoted(word), replacement, join_notes(gloss, note), cased)
            self.lines += [line] * (len(self.out.entries) - before)

    def _text(self, source: str) -> str:
        if not _INLINE_MARKUP.search(source):
            return source.replace("\n", " ").strip()
        source = _STARRED_WORD.sub(lambda word: word[0].replace("*", _KEPT_STAR), source)
        parts = []
        for token in self.inline.parseInline(source)[0].children or []:
            if token.type == "code_inline":
                parts.append(f"\u201c{token.content}\u201d")
            elif token.type == "html_inline":
                parts.append("; " if token.content.lower().startswith("<br") else "")
            else:
                parts.append(" " if token.type.endswith("break") else token.content)
        return "".join(parts).replace(_KEPT_STAR, "*").strip()


def _heads_good_words(heading: str) -> bool:
    return names_allowed_words(heading) or bool(_INSTEAD_HEADING.fullmatch(heading))


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1
