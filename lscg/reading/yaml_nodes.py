"""YAML, built from the parser's events so that "no" and "1.10" never become other types."""

import re
from collections.abc import Iterator

import yaml

from lscg.errors import first_line
from lscg.reading.nodes import Mapping, Node, Scalar, Sequence
from lscg.reading.source import MAX_DEPTH, MAX_VALUES, Source
from lscg.words.entry import MAX_ENTRIES

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_HASHTAG_ITEM = re.compile(r"^(\s*- +)([#@][^\W_][^\s'\"]*)[ \t]*$", re.MULTILINE)
_SPACE_INDENT = re.compile(r"^ +(?=[^\s#])", re.MULTILINE)
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)


def parse_yaml(text: str, out: Source) -> list[Node]:
    """Parse every document in the text."""
    # YAML reads "- #ad" as an empty item with a comment, and takes only spaces as spacing.
    text = _HASHTAG_ITEM.sub(r"\1'\2'", text.replace("\xa0", " "))
    if "\t" in text:
        step = min(map(len, _SPACE_INDENT.findall(text)), default=2)
        text = _INDENT.sub(lambda tabs: tabs[0].expandtabs(min(step, 8)), text)
    try:
        return _Builder(yaml.parse(text, Loader=_LOADER), out).documents()
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "quoted" in (error.context or "") else error.problem_mark
        raise out.error(
            mark.line + 1 if mark else 1,
            f"not valid YAML: {error.problem}. An entry with punctuation may need quotes",
        ) from error
    except yaml.YAMLError as error:
        raise out.error(1, f"not valid YAML: {first_line(error)}") from error


class _Builder:
    def __init__(self, events: Iterator[yaml.Event], out: Source) -> None:
        self.events = events
        self.out = out
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.values = 0
        self.aliased_values = 0

    def documents(self) -> list[Node]:
        nodes = (event for event in self.events if isinstance(event, yaml.NodeEvent))
        return [self._node(event, depth=0) for event in nodes]

    def _node(self, event: yaml.NodeEvent, depth: int) -> Node:
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event.anchor or "", line)
        if depth > MAX_DEPTH:
            raise self.out.error(line, f"a list may be nested at most {MAX_DEPTH} deep")
        before = self.values
        self.values += 1
        if self.values > MAX_VALUES:
            raise self.out.error(line, f"a list may have at most {MAX_VALUES:,} values")
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            folded = not event.style and bool(event.end_mark and event.end_mark.line >= line)
            node = Scalar(line, _text(event), quoted=bool(event.style), folded=folded)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Sequence(line, self._children(depth))
        else:
            node = Mapping(line, self._pairs(self._children(depth)))
        if event.anchor:
            self.anchors[event.anchor] = (node, self.values - before)
        return node

    def _children(self, depth: int) -> list[Node]:
        children = []
        while isinstance(event := next(self.events), yaml.NodeEvent):
            children.append(self._node(event, depth + 1))
        return children

    def _pairs(self, children: list[Node]) -> list[tuple[Scalar, Node]]:
        pairs: list[tuple[Scalar, Node]] = []
        merged: list[Node] = []
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Scalar):
                self.out.report(key.line, "skipped a key that is not text: put it in quotes")
            elif key.text == "<<" and not key.quoted:
                merged += value.items if isinstance(value, Sequence) else [value]
            else:
                pairs.append((key, value))
        own = {key.text for key, _ in pairs}
        for source in merged:
            if isinstance(source, Mapping):
                pairs += [pair for pair in source.pairs if pair[0].text not in own]
        return pairs

    def _alias(self, anchor: str, line: int) -> Node:
        if anchor not in self.anchors:
            raise self.out.error(
                line,
                f"*{anchor} has no anchor. An entry that starts with * needs quotes",
            )
        node, size = self.anchors[anchor]
        self.values += size
        self.aliased_values += size
        if self.aliased_values > MAX_ENTRIES:
            raise self.out.error(line, f"aliases may repeat at most {MAX_ENTRIES:,} values")
        return node


def _text(event: yaml.ScalarEvent) -> str:
    """Give back "!important" and "&nbsp", which YAML reads as a tag and an anchor of nothing."""
    if event.tag and event.tag.startswith("!") and not event.style:
        return f"{event.tag} {event.value}".strip()
    if event.anchor and not event.value and not event.style:
        return f"&{event.anchor}"
    return str(event.value)
