"""Finding the entries in JSON or YAML, whatever shape the list was given."""

from lscg.reading.nodes import Mapping, Node, Scalar, Sequence, texts_of
from lscg.reading.rows import Row
from lscg.words.lists._advice import join_notes
from lscg.words.lists._collector import Collector
from lscg.words.lists._columns import is_figure
from lscg.words.lists._headers import (
    Role,
    is_surely_header,
    names_allowed_words,
    names_metadata,
    names_only_metadata,
    names_settings,
    role_of,
    same_name,
)
from lscg.words.lists._records import (
    advice_of,
    as_records,
    cell_text,
    has_word_field,
    read_records,
)
from lscg.words.lists._table import Table, read_rows, read_table
from lscg.words.lists._vale import is_vale_rule, read_vale

_WRAPPERS = frozenset({"data", "list", "items", "entries", "rules", "categories", "results"})
_DETAILS = (Role.REPLACEMENT, Role.NOTE, Role.OTHER)
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}

Pairs = list[tuple[Scalar, Node]]


def read_tree(documents: list[Node], column: str | None, out: Collector) -> None:
    reader = _TreeReader(column, out)
    for document in documents:
        reader.read(document)
    if column and not reader.column_used and column != "1":
        raise out.error(1, f"there is no key or column {column!r}: check {out.column_option}")


class _TreeReader:
    def __init__(self, column: str | None, out: Collector) -> None:
        self.column = column
        self.column_used = False
        self.out = out

    def read(self, node: Node) -> None:
        if isinstance(node, Scalar):
            for line in node.text.splitlines():
                self.out.add(node.line, line)
        elif isinstance(node, Sequence):
            self._read_sequence(node.items)
        elif is_vale_rule(node):
            read_vale(node, self.out)
        elif (records := as_records(node)) is not None:
            self._read_sequence(records)
        else:
            self._read_mapping(node)

    def _read_sequence(self, items: list[Node]) -> None:
        rows = [item for item in items if isinstance(item, Sequence) and _is_flat(item)]
        if rows and len(rows) == len(items):
            self._read_rows(rows)
            return
        if (
            rows
            and self.column is None
            and all(len(row.items) == 2 for row in rows)
            and not any(is_figure(cell_text(cell)) for row in rows for cell in row.items)
        ):
            raise self.out.error(
                rows[0].line,
                "this pair could be a word and its replacement, or two banned words. Write "
                f'{{"word": "replacement"}}, or take the first with '
                f"1 for {self.out.column_option}",
            )
        records: list[Mapping] = []
        for item in items:
            if isinstance(item, Mapping) and self._is_record(item, alone=len(items) == 1):
                records.append(item)
                continue
            self._read_records(records)
            records = []
            if isinstance(item, Scalar):
                self.out.add(item.line, item.text)
            elif isinstance(item, Sequence) and _is_flat(item):
                self._read_rows([item])
            else:
                self.read(item)
        self._read_records(records)

    def _read_rows(self, sequences: list[Sequence]) -> None:
        rows = [Row(row.line, [cell_text(cell) for cell in row.items]) for row in sequences]
        if len({len(row.cells) for row in rows}) > 2 and self.column is None:
            # Rows of many lengths are groups of words, not a table.
            for row in sequences:
                self._read_sequence(row.items)
            return
        self.column_used = True
        if len(rows) == 1 and self.column:
            read_table(Table(rows, header=None), self.column, self.out)
        else:
            read_rows(rows, self.column, self.out)

    def _is_record(self, node: Mapping, alone: bool) -> bool:
        if is_vale_rule(node):
            return False
        if self._named(node.pairs, Scalar):
            return True
        if any(self._is_wrapper(key, value) for key, value in node.pairs):
            return _is_word_group(node) or any(
                not _is_section(key, value) and is_surely_header(key.text)
                for key, value in node.pairs
            )
        if has_word_field(node):
            return True
        return len(node.pairs) > 1 and not alone and not any(_is_details(v) for _, v in node.pairs)

    def _read_records(self, records: list[Mapping]) -> None:
        if records:
            self.column_used = True
            read_records(records, self.column, self.out)

    def _named(self, pairs: Pairs, *kinds: type) -> Pairs:
        return [
            (key, value)
            for key, value in pairs
            if self.column and isinstance(value, kinds) and same_name(key.text, self.column)
        ]

    def _is_wrapper(self, key: Scalar, value: Node) -> bool:
        if not _is_section(key, value):
            return False
        return key.text.lower() in _WRAPPERS or role_of(key.text) is Role.WORD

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
                _TreeReader(None, self.out)._read_section(key, value)
            return
        # In cspell's settings, "words" are the accepted ones.
        if flagged := [(key, value) for key, value in pairs if key.text == "flagWords"]:
            self._read_section(*flagged[0])
            return
        if self._is_single_record(node):
            self._read_records([node])
            return
        sections = [(key, value) for key, value in pairs if _is_section(key, value)]
        loose = [key for key, value in pairs if isinstance(value, Scalar) and not value.is_null]
        # Among replacements, "term: [word]" is one more replacement and not a wrapper.
        wrapped = len(loose) <= 20 and any(
            self._is_wrapper(key, value) or _holds_swaps(key, value) for key, value in sections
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
            elif self._is_wrapper(key, value) or _holds_swaps(key, value):
                self._read_section(key, value)
            elif wrapped and _describes_the_list(key, value):
                continue
            elif isinstance(value, Mapping) and lists and names_only_metadata(key.text):
                self.out.report(key.line, f"skipped {key.text!r}, which describes the list")
            else:
                self._read_section(key, value)

    def _read_section(self, key: Scalar, value: Node) -> None:
        if isinstance(value, Mapping) and _holds_swaps(key, value):
            self._read_swaps(value.pairs)
        elif isinstance(value, Scalar) and "\n" not in value.text.strip():
            for word in value.text.split(","):
                self.out.add(value.line, word)
        else:
            self.read(value)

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
                    self.read(value)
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


def _is_flat(node: Sequence) -> bool:
    return all(isinstance(item, Scalar) for item in node.items)


def _is_word_group(node: Mapping) -> bool:
    """Whether this is one list of words with shared advice, as {words: [...], note: ...} is."""
    lists = [(key, value) for key, value in node.pairs if _nests(key, value)]
    if len(lists) != 1:
        return False
    key, words = lists[0]
    return role_of(key.text) is Role.WORD and isinstance(words, Sequence) and _is_flat(words)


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
    return isinstance(value, Sequence) and _is_flat(value) and role_of(key.text) in _DETAILS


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
        isinstance(value, Mapping) or (isinstance(value, Sequence) and not _is_flat(value))
    )
