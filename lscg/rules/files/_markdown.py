"""Markdown: each list item, paragraph and table row is a rule, under its headings."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Block

from lscg.reading.markdown import CELL_BORDER, TASK_BOX
from lscg.reading.rows import Row
from lscg.reading.source import MAX_DEPTH
from lscg.reading.tables import Table, plain_name
from lscg.rules.files._always import is_always_column, unmarked
from lscg.rules.files._collector import Collector, Headings, after_lead_in
from lscg.rules.files._columns import context_columns, find_column, header_lead_in, id_column, named
from lscg.rules.files._html import html_texts
from lscg.rules.files._names import Role, ends_sentence
from lscg.rules.files._wording import (
    announces,
    describes_parts,
    is_label,
    is_polarity,
    names_examples,
    reads_as_rule,
)

_LISTS = ("bullet_list", "ordered_list")
_CODE = ("fence", "code_block")
_PASTED_BULLET = re.compile(r"^([ \t]*)[\u2022\u25e6\u25aa\u25cf][ \t]*", re.MULTILINE)
_NAVIGATION = re.compile(r"(?:[\d.\s|\u00b7-]*+\[[^\]]*+\]\(#[^)]*+\))+|\[+_?TOC_?\]+", re.I)
_FOOTNOTE = re.compile(r"^ {0,3}\[\^([^\]\s]++)\]:.*+(?:\n++(?: {2,}|\t)\S.*+)*+", re.MULTILINE)
_CONTENTS = ("contents", "table of contents", "toc")
_ANCHOR = re.compile(r"\s*\{#[^}]*\}$")
# Any other tag, such as <name>, is a placeholder in the rule's text.
_STYLE_TAG = re.compile(r"<!--|</?(?:a|b|i|u|em|strong|span|su[bp]|code|kbd|mark|img|font)\b", re.I)


def read_markdown(text: str, out: Collector) -> None:
    # After a no-break space, Markdown would join a list's items into one paragraph.
    text = _without_footnotes(_PASTED_BULLET.sub(r"\1- ", text.replace("\xa0", " ")))
    # The parser silently drops whatever lies deeper than its limit.
    parser = MarkdownIt(options_update={"maxNesting": MAX_DEPTH + 2})
    tokens = parser.enable(["table", "strikethrough"]).parse(text)
    for token in tokens:
        if token.level > MAX_DEPTH and token.map:
            raise out.error(token.map[0] + 1, f"lists may be nested at most {MAX_DEPTH // 2} deep")
    _Document(text.split("\n"), out).read(Block(tokens).children)


def _without_footnotes(text: str) -> str:
    """Lines keep their numbers. Brackets that name no footnote, as in a pattern, stay."""
    labels = {note[1] for note in _FOOTNOTE.finditer(text)}
    text = _FOOTNOTE.sub(lambda note: "\n" * note[0].count("\n"), text)
    return re.sub(r"\[\^([^\[\]\s]++)\]", lambda mark: "" if mark[1] in labels else mark[0], text)


class _Document:
    def __init__(self, lines: list[str], out: Collector) -> None:
        self.lines = lines
        self.out = out

    def read(self, blocks: list[Block]) -> None:
        blocks = [block for block in blocks if _is_visible(block)]
        if len(blocks) == 1 and (sentences := _sentence_lines(blocks[0])):
            for line, text in enumerate(sentences, _line(blocks[0])):
                self.out.add(line, text)
            return
        levels = [*map(_level, blocks, [*blocks[1:], None]), 0]
        starts = [index for index, level in enumerate(levels) if level]
        self._blocks(blocks[: starts[0]] if starts else blocks, (), "")
        above: dict[int, str] = {}
        for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
            heading, body = blocks[start], blocks[start + 1 : end]
            title = _ANCHOR.sub("", _text(heading))
            above = {level: name for level, name in above.items() if level < levels[start]}
            above[levels[start]] = title
            if body and any(map(names_examples, above.values())) and len(starts) > 1:
                self.out.report(_line(heading), f"skipped the examples under {title[:40]!r}")
                body = []
            elif plain_name(title) in _CONTENTS and body and _lists_headings(body[0], blocks):
                body = body[1:]
            elif not body and levels[end] <= levels[start]:
                self.out.report(_line(heading), f"skipped the heading {title[:40]!r}: it is empty")
            # Rules may follow a table of contents with no heading of their own.
            headings = tuple(name for name in above.values() if plain_name(name) not in _CONTENTS)
            self._blocks(body, headings, title if unmarked(title)[0].endswith(":") else "")

    def _blocks(self, blocks: Sequence[Block], headings: Headings, lead_in: str) -> None:
        blocks = self._without_examples([block for block in blocks if _is_visible(block)])
        current, under = lead_in, headings
        for position, block in enumerate(blocks):
            following = blocks[position + 1].type if position + 1 < len(blocks) else ""
            if block.type in ("paragraph", "heading"):
                current, under = lead_in, headings
                text = "" if _is_navigation(block) else _text(block)
                words, _ = unmarked(text)
                if following in _LISTS and text and (announces(words) or not reads_as_rule(words)):
                    current = after_lead_in(lead_in, text)
                    if not _has_rules(blocks[position + 1]):
                        self._check_contents(block, text)
                elif following in ("table", "blockquote") and words.endswith(":"):
                    current = after_lead_in(lead_in, text)
                elif text:
                    self.out.add(_line(block), after_lead_in(lead_in, text), "", headings)
                    if following in _LISTS and not ends_sentence(words):  # It may be a lead-in too.
                        under = (*headings, text)
            elif block.type in _LISTS and (fields := _fields(block, current)):
                self.out.add(_line(block), after_lead_in(current, fields), "", under)
            elif block.type in _LISTS:
                for item in block.children:
                    self._item(item, under, current)
            elif block.type == "table":
                self._table(block, headings, current)
            elif block.type == "blockquote":
                self._blocks(block.children, headings, current)
                current = lead_in
            elif block.type == "html_block":
                for text in html_texts(block.content):
                    self.out.add(_line(block), text, "", headings)
            elif block.type in _CODE:
                self.out.report(_line(block), f"skipped the code {block.content.strip()[:40]!r}")

    def _without_examples(self, blocks: list[Block]) -> list[Block]:
        """An example shows a rule, and a bad one would read as that rule's opposite."""
        kept, is_example = [], False
        for block in blocks:
            label, _, rest = (
                _text(block).partition(":") if block.type == "paragraph" else ("", "", "")
            )
            if names_examples(label):
                self.out.report(_line(block), f"skipped the example {_text(block)[:40]!r}")
                is_example = not rest.strip()
            elif is_example:
                is_example = False
            else:
                kept.append(block)
        return kept

    def _check_contents(self, block: Block, text: str) -> None:
        if plain_name(text) not in _CONTENTS:
            self.out.report(_line(block), f"skipped {text[:40]!r}: it introduces no rules")

    def _item(self, item: Block, headings: Headings, lead_in: str) -> None:
        """Its paragraphs are one rule, or the lead-in of the list that is nested in it."""
        parts, nested = [], list(item.children)
        while nested and nested[0].type in ("paragraph", "heading", *_CODE):
            block = nested.pop(0)
            if not _is_navigation(block):
                parts.append(block.content.strip() if block.type in _CODE else _text(block))
        text = TASK_BOX.sub("", "\n\n".join(filter(None, parts)))
        if names_examples(text.partition(":")[0]):
            self.out.report(_line(item), f"skipped the example {text[:40]!r}")
            return
        has_list = bool(nested) and nested[0].type in _LISTS and _has_rules(nested[0])
        words, _ = unmarked(text)
        if has_list and (announces(words) or is_label(words)):
            lead_in = after_lead_in(lead_in, text)
        elif text:
            self.out.add(_line(item), after_lead_in(lead_in, text), "", headings)
            headings = (*headings, text)
        self._blocks(nested, headings, lead_in)

    def _table(self, block: Block, headings: Headings, lead_in: str) -> None:
        header, *rows = (
            Row(_line(row), [_text(cell) for cell in row.children])
            for part in block.children
            for row in part.children
        )
        table = Table(header.cells, rows, header.line)
        chosen = find_column(table, self.out)
        own_id, context = id_column(table, chosen), context_columns(table, chosen)
        rest = [index for index in range(len(header.cells)) if index not in (own_id, *context)]
        if chosen is not None or not rest:
            rest = [len(header.cells) - 1 if chosen is None else chosen]
        main = rest if len(rest) == 1 else [i for i in named(table, Role.TEXT) if i in rest][:1]
        if main and (polarity := header_lead_in(table, main[0])):
            lead_in = after_lead_in(lead_in, polarity)
        for row in rows:
            if len(CELL_BORDER.split(self.lines[row.line - 1].strip("> \t|"))) > len(row.cells):
                raise self.out.error(
                    row.line, "the row has more cells than the header: write a | in a rule as \\|"
                )
            text = _row_text(header, row, main, rest)
            self.out.add(
                row.line,
                text and after_lead_in(lead_in, text),
                "" if own_id is None else row.cell(own_id),
                (*headings, *map(row.cell, context)),
            )


def _fields(items: Block, lead_in: str) -> str:
    """A list of what something has, in one piece: no single field is a rule."""
    if not describes_parts(lead_in):
        return ""
    texts = [_text(item) for item in items.children]
    return ", ".join(texts) if not any(map(reads_as_rule, texts)) else ""


def _row_text(header: Row, row: Row, main: list[int], columns: list[int]) -> str:
    """Give "No flash (Place: temples)": in a document, the other cells are part of the rule."""
    details: list[str] = []
    marks = ""
    for index in columns:
        if index not in main and row.cell(index):
            cell = after_lead_in(header.cell(index), row.cell(index))
            if is_always_column(header.cell(index)):
                marks += f" ({cell})"
            else:
                details.append(cell)
    text, joined = row.cell(main[0]) if main else "", "; ".join(details)
    return (f"{text} ({joined})" if text and joined else text or joined) + marks


def _level(block: Block, following: Block | None) -> int:
    """A heading's level, or 0. A bold paragraph is a heading below all others."""
    if block.type != "paragraph":
        return int(block.tag[1]) if block.type == "heading" else 0
    spans = [span.type for span in block.children[0].children if _text(span).strip(":")]
    if spans != ["strong"]:
        return 0
    text = _text(block)
    words = text.removesuffix(":")
    if reads_as_rule(words) or len(words.split()) > 8:
        return 0
    if announces(words) and following is not None and following.type in _LISTS:
        return 0
    return 8 if is_polarity(words) else 7


def _sentence_lines(block: Block) -> list[str]:
    """The lines of a paragraph, if each is a whole sentence."""
    if block.type != "paragraph":
        return []
    lines: list[list[Block]] = [[]]
    for span in block.children[0].children:
        if span.type.endswith("break"):
            lines.append([])
        else:
            lines[-1].append(span)
    texts = [_text(*spans) for spans in lines]
    return texts if all(ends_sentence(text) and not text[0].islower() for text in texts) else []


def _is_visible(block: Block) -> bool:
    return block.type != "html_block" or bool(html_texts(block.content))


def _is_navigation(block: Block) -> bool:
    return block.type == "paragraph" and bool(_NAVIGATION.fullmatch(block.children[0].content))


def _has_rules(block: Block) -> bool:
    if block.type == "paragraph":
        return not _is_navigation(block) and bool(_text(block))
    return block.type not in (*_LISTS, "list_item") or any(map(_has_rules, block.children))


def _lists_headings(block: Block, document: list[Block]) -> bool:
    """Tell a table of contents without links from the rules for a suitcase's contents."""
    if block.type not in _LISTS:
        return False
    titles = {plain_name(_text(other)) for other in document if other.type == "heading"}
    items = [node for node in block.walk() if node.type == "paragraph"]
    return all(
        plain_name(_text(item)) in titles or item.children[0].content.startswith("[")
        for item in items
    )


def _text(*nodes: Block) -> str:
    """The words that a reader sees. Struck-out ones no longer apply."""

    def shown(node: Block) -> str:
        if node.type in ("s", "image"):
            return ""
        if node.type.endswith("break"):
            return " "
        if node.type == "html_inline" and node.content.lower().startswith("<br"):
            return " "
        if node.type == "html_inline" and _STYLE_TAG.match(node.content):
            return ""
        return "".join(map(shown, node.children)) if node.children else node.content

    return re.sub("  +", " ", "".join(map(shown, nodes))).strip()


def _line(block: Block) -> int:
    return block.map[0] + 1 if block.map else 1
