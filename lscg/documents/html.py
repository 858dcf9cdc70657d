"""The prose of HTML: the text between its tags, but for code."""

import re
from html.parser import HTMLParser

from lscg.documents.prose import ENTITY, Collector, Kind, Reading

_INLINE = {"a", "abbr", "b", "bdi", "bdo", "big", "br", "cite", "data", "del", "dfn", "em", "font"}
_INLINE |= {"i", "img", "ins", "mark", "q", "s", "small", "span", "strike", "strong", "sub", "sup"}
_INLINE |= {"time", "u", "wbr"}
_INLINE_CODE = frozenset(("code", "kbd", "samp", "tt", "var"))
_CODE = _INLINE_CODE | {"pre", "script", "style", "textarea", "math"}


def read_html(source: str) -> Reading:
    collector = Collector(source, ENTITY)
    Tags(source, collector).read(0, len(source))
    collector.close()
    return collector.reading


class Tags(HTMLParser):
    """Reads a document's HTML, which in Markdown comes a piece at a time."""

    def __init__(self, source: str, collector: Collector) -> None:
        super().__init__(convert_charrefs=False)
        self._source, self._collector = source, collector
        self._code, self._depth = "", 0
        self._open: tuple[Kind, int] | None = None
        self._line_starts: list[int] = []

    @property
    def in_code(self) -> bool:
        return self._depth > 0

    def leave_code(self) -> None:
        self._depth = 0

    def read(self, start: int, end: int) -> None:
        text = self._source[start:end]
        self._line_starts = [start, *(start + line.end() for line in re.finditer("\n", text))]
        self.reset()
        # The collector reads the entities, and a broken one would stop this parser.
        self.feed(text.replace("&", "+"))
        # What it holds back is a tag that never ends, and so no prose.
        self._finish(end - len(self.rawdata))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._tag(tag, [name for name, _ in attrs], 1)

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._tag(tag, [name for name, _ in attrs], 0)

    def handle_endtag(self, tag: str) -> None:
        self._tag(tag, [], -1)

    def handle_data(self, data: str) -> None:
        self._begin(Kind.LITERAL if self.in_code else Kind.TEXT)

    def handle_comment(self, data: str) -> None:
        self._collector.reading.structure.append("comment")
        self._begin(Kind.MARKUP)

    handle_pi = unknown_decl = handle_comment

    def handle_decl(self, decl: str) -> None:
        self.handle_comment(decl)

    def parse_marked_section(self, i: int, report: object = 1) -> int:
        """Python 3.11 raises on an unknown `<![`, which a browser reads as a comment."""
        return self.parse_bogus_comment(i)

    def _tag(self, name: str, attributes: list[str], step: int) -> None:
        self._collector.reading.structure.append((name, attributes, step))
        was_in_code = self.in_code
        if name in _CODE and not was_in_code:
            self._code = name
        if name == self._code:
            self._depth = max(0, self._depth + step)
        if name in _INLINE or name in _INLINE_CODE:
            self._begin(Kind.LITERAL if was_in_code or self.in_code else Kind.MARKUP)
        else:
            self._finish(self._position)
            self._collector.close()

    @property
    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _begin(self, kind: Kind) -> None:
        """The parser tells where things start, so each ends where the next begins."""
        if not (self._open and self._open[0] is kind and kind is not Kind.MARKUP):
            self._finish(self._position)
            self._open = kind, self._position

    def _finish(self, end: int) -> None:
        if self._open:
            self._collector.add(*self._open, end)
        self._open = None
