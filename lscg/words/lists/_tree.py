"""Finding the entries in JSON or YAML, whatever shape the list was given."""

from lscg.reading.nodes import Mapping, Node, Scalar, Sequence, is_flat, texts_of
from lscg.reading.rows import Row, is_figure
from lscg.reading.tables import Table, find_table, same_name
from lscg.reading.trees import TreeReader
from lscg.words.lists._advice import join_notes
from lscg.words.lists._collector import Collector
from lscg.words.lists._headers import (
    Role,
    is_surely_header,
    names_allowed_words,
    names_metadata,
    names_only_metadata,
    names_settings,
    role_of,
)
from lscg.words.lists._layout import WORDS
from lscg.words.lists._records import advice_of, cell_text, has_word_field, read_records
from lscg.words.lists._table import read_table
from lscg.words.lists._vale import is_vale_rule, read_vale

_WRAPPERS = frozenset({"data", "list", "items", "entries", "rules", "categories", "results"})
_DETAILS = (Role.REPLACEMENT, Role.NOTE, Role.OTHER)
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
# Stands for the key of a node that is in no list, and whose own key says nothing more.
_WHOLE = "whole"

Pairs = list[tuple[Scalar, Node]]


def read_tree(documents: list[Node], column: str | None, out: Collector) -> None:
    reader = _Entries(column, out)
    for document in documents:
        reader.read_whole(document)
    if column and not reader.column_used and column != "1":
        raise out.error(1, f"there is no key or column {column!r}: check {out.column_option}")


class _Entries(TreeReader[None]):
    def __init__(self, column: str | None, out: Collector) -> None:
        self.column = column
        self.column_used = False
        self.out = out

    def read_whole(self, node: Node) -> None:
        self.read([(_WHOLE, node)], None)

    def read_text(self, key: str, node: Scalar, place: None) -> None:
        for line in node.text.splitlines() if key else [node.text]:
            self.out.add(node.line, line)

    def read_list(self, node: Sequence, place: None) -> None:
        rows = [item for item in node.items if isinstance(item, Sequence) and is_flat(item)]
        if 0 < len(rows) < len(node.items):
            self._read_rows_among_words(node, rows)
        else:
            super().read_list(node, place)

    def _read_rows_among_words(self, node: Sequence, rows: list[Sequence]) -> None:
        has_figures = any(is_figure(cell_text(cell)) for row in rows for cell in row.items)
        if self.column is None and not has_figures and all(len(row.items) == 2 for row in rows):
            raise self.out.error(
                rows[0].line,
                "this pair could be a word and its replacement, or two banned words. Write "
                f'{{"word": "replacement"}}, or take the first with '
                f"1 for {self.out.column_option}",
            )
        tabled = (Sequence(n.line, [n]) if isinstance(n, Sequence) else n for n in node.items)
        self.read([("", item) for item in tabled], None)

    def are_rows(self, lists: list[Sequence]) -> bool:
        # Lists of many lengths are groups of words.
        return self.column is not None or len({len(row.items) for row in lists}) <= 2

    def read_rows(self, lists: list[Sequence], place: None) -> None:
        rows = [Row(row.line, list(map(cell_text, row.items))) for row in lists]
        self.column_used = True
        is_lone = len(rows) == 1 and self.column
        table = Table([], rows, rows[0].line) if is_lone else find_table(rows, WORDS, self.column)
        read_table(table, self.column, self.out)

    def are_columns(self, names: list[str], records: list[Mapping]) -> bool:
        words = [name for name in names if role_of(name) is Role.WORD]
        # Categories, such as "profanity" and "bad_language", may happen to be of one length.
        has_details = any(role_of(name) in _DETAILS for name in names)
        return len(words) == 1 and is_surely_header(words[0]) and has_details

    def is_record(self, key: str, node: Mapping, alone: bool, place: None) -> bool:
        if key or is_vale_rule(node):
            return False
        if self._named(node.pairs, Scalar):
            return True
        if any(_is_wrapper(name, value) for name, value in node.pairs):
            return _is_word_group(node) or any(
                not _is_section(name, value) and is_surely_header(name.text)
                for name, value in node.pairs
            )
        if has_word_field(node):
            return True
        return len(node.pairs) > 1 and not alone and not any(_is_details(v) for _, v in node.pairs)

    def read_records(self, records: list[tuple[str, Mapping]], place: None) -> None:
        self.column_used = True
        read_records([record for _, record in records], self.column, self.out)

    def _named(self, pairs: Pairs, *kinds: type) -> Pairs:
        return [
            (key, value)
            for key, value in pairs
            if self.column and isinstance(value, kinds) and same_name(key.text, self.column)
        ]

    def read_section(self, key: str, node: Mapping, place: None) -> None:
        keys = [name.text for name, _ in node.pairs]
        if is_vale_rule(node):
            read_vale(node, self.out)
        elif keys[:1] in (["0"], ["1"]) and all(map(str.isdecimal, keys)):
            self.read_list(Sequence(node.line, [value for _, value in node.pairs]), None)
        else:
            self._read_mapping(node)

    def _read_mapping(self, node: Mapping) -> None:
        pairs = node.pairs
        for key, value in pairs:
            if (
                isinstance(value, Scalar)
                and value.folded
                and value.line > key.line
                and role_of(key.text) not in _DETAILS
                and not names_metadata(key.text)
            ):
                raise self.out.error(
                    value.line, f"YAML joins the lines under {key.text!r}: put a dash before each"
                )
        if named := self._named(pairs, Sequence, Mapping):
            self.column_used = True
            for key, value in named:
                _Entries(None, self.out)._read_category(key, value)
            return
        # In cspell's settings, "words" are the accepted ones.
        if flagged := [(key, value) for key, value in pairs if key.text == "flagWords"]:
            self._read_category(*flagged[0])
            return
        if self._is_single_record(node):
            self.read_records([("", node)], None)
            return
        sections = [(key, value) for key, value in pairs if _is_section(key, value)]
        loose = [key for key, value in pairs if isinstance(value, Scalar) and not value.is_null]
        # Among replacements, "term: [word]" is one more replacement and not a wrapper.
        wrapped = len(loose) <= 20 and any(
            _is_wrapper(key, value) or _holds_swaps(key, value) for key, value in sections
        )
        if wrapped or (sections and all(names_metadata(key.text) for key in loose)):
            self._read_sections(node, sections, wrapped)
        else:
            self._read_swaps(pairs)

    def _is_single_record(self, node: Mapping) -> bool:
        if any(role_of(key.text) is Role.UNKNOWN for key, _ in node.pairs):
            return False
        words = [(key, value) for key, value in node.pairs if is_surely_header(key.text)]
        return bool(words) and all(
            isinstance(value, Scalar) and not _is_section(key, value) and not is_figure(value.text)
            for key, value in words
        )

    def _read_sections(self, node: Mapping, sections: Pairs, wrapped: bool) -> None:
        lists = [key for key, _ in sections if not names_only_metadata(key.text)]
        only_allowed = all(names_allowed_words(key.text) for key in lists)
        for key, value in node.pairs:
            if not _is_section(key, value):
                if wrapped or names_metadata(key.text):
                    continue
                if isinstance(value, Mapping):
                    self._read_swaps([(key, value)])
                else:
                    self.out.report(key.line, f"skipped {key.text!r}, read as an empty category")
            elif names_settings(key.text):
                self.out.report(key.line, f"skipped {key.text!r}, which holds a tool's settings")
            elif names_allowed_words(key.text) and not only_allowed:
                self.out.skip_allowed(key.line, f"skipped {key.text!r}, which holds allowed words")
            elif _is_wrapper(key, value) or _holds_swaps(key, value):
                self._read_category(key, value)
            elif wrapped and _describes_the_list(key, value):
                continue
            elif isinstance(value, Mapping) and lists and names_only_metadata(key.text):
                self.out.report(key.line, f"skipped {key.text!r}, which describes the list")
            else:
                self._read_category(key, value)

    def _read_category(self, key: Scalar, value: Node) -> None:
        if isinstance(value, Mapping) and _holds_swaps(key, value):
            self._read_swaps(value.pairs)
        elif isinstance(value, Scalar) and "\n" not in value.text.strip():
            for word in value.text.split(","):
                self.out.add(value.line, word)
        else:
            self.read_whole(value)

    def _read_swaps(self, pairs: Pairs) -> None:
        """Read a mapping from each word to its replacement, count, flag or details."""
        given = [value for _, value in pairs if isinstance(value, Scalar) and not value.is_null]
        counted = all(not value.quoted and is_figure(value.text) for value in given)
        flagged = all(not value.quoted and value.text.lower() in _FLAGS for value in given)
        for key, value in pairs:
            if key.text.startswith(("_comment", "$schema", "$comment", "//")):
                continue
            if isinstance(value, Mapping):
                if _is_details(value) or not value.pairs:
                    self._read_details(key, value)
                else:
                    self.read_whole(value)
            elif not isinstance(value, Scalar) or not (counted or flagged):
                self.out.add(key.line, key.text, *advice_of(value))
            elif _FLAGS.get(value.text.lower(), True):
                self.out.add(key.line, key.text)
            else:
                self.out.report(key.line, f"skipped {key.text!r}, which is set to {value.text}")

    def _read_details(self, word: Scalar, details: Mapping) -> None:
        roles = [(role_of(key.text), value) for key, value in details.pairs]
        notes = [text for role, value in roles if role is Role.NOTE for text in texts_of(value)]
        advice = next((value for role, value in roles if role is Role.REPLACEMENT), None)
        self.out.add(word.line, word.text, *advice_of(advice, join_notes(*notes)))


def _is_wrapper(key: Scalar, value: Node) -> bool:
    is_named = key.text.lower() in _WRAPPERS or role_of(key.text) is Role.WORD
    return is_named and _is_section(key, value)


def _is_word_group(node: Mapping) -> bool:
    """Whether this is one list of words with shared advice, as {words: [...], note: ...} is."""
    lists = [(key, value) for key, value in node.pairs if _nests(key, value)]
    if len(lists) != 1:
        return False
    key, words = lists[0]
    return role_of(key.text) is Role.WORD and isinstance(words, Sequence) and is_flat(words)


def _is_details(node: Node) -> bool:
    """Whether this describes the word that is its key, as {replacement: use, note: ...} does."""
    if not isinstance(node, Mapping):
        return False
    roles = [role_of(key.text) for key, _ in node.pairs]
    if Role.WORD in roles or any(_nests(key, value) for key, value in node.pairs):
        return False
    return sum(role in _DETAILS for role in roles) * 2 > len(roles)


def _nests(key: Scalar, value: Node) -> bool:
    return not isinstance(value, Scalar) and not _is_attribute(key, value)


def _is_attribute(key: Scalar, value: Node) -> bool:
    return isinstance(value, Sequence) and is_flat(value) and role_of(key.text) in _DETAILS


def _describes_the_list(key: Scalar, value: Node) -> bool:
    one_word = key.text.isalpha() and key.text[1:].islower()
    return names_only_metadata(key.text) or (one_word and _is_attribute(key, value))


def _is_section(key: Scalar, value: Node) -> bool:
    if isinstance(value, Scalar):
        # "words: ski, swim" and a block of lines are lists too.
        many = "\n" in value.text.strip() or "," in value.text
        return many and key.text.lower().endswith(("s", "list")) and is_surely_header(key.text)
    if isinstance(value, Mapping) and not value.pairs:
        return is_surely_header(key.text)
    return not _is_details(value)


def _holds_swaps(key: Scalar, value: Node) -> bool:
    return role_of(key.text) is Role.REPLACEMENT and (
        isinstance(value, Mapping) or (isinstance(value, Sequence) and not is_flat(value))
    )
