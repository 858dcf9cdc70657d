"""Rules in JSON and YAML: texts and objects, in lists, sections and wrappers."""

import re
from typing import NamedTuple

from lscg.reading.nodes import Mapping, Node, Scalar, Sequence, text_of
from lscg.reading.rows import Row
from lscg.reading.tables import Table, names, plain_name, same_name
from lscg.reading.trees import Keyed, TreeReader
from lscg.rules.files._always import is_always_column
from lscg.rules.files._collector import Collector, Headings, after_lead_in
from lscg.rules.files._columns import choose_columns, read_table
from lscg.rules.files._names import Role, ends_sentence, is_code, is_prose, role_of
from lscg.rules.files._shapes import (
    are_columns,
    describes_file,
    has_id,
    has_several_rules,
    holds_prose,
    is_field,
    is_lone_record,
)
from lscg.rules.files._table import table_of_lists
from lscg.rules.files._wording import is_polarity

_WRAPPERS = names(
    """items data entries records rows results list sections subsections categories chapters groups
    children subrules"""
)
_ASIDES = names("meta metadata schema columns index")
_TITLES = ("title", "name", "description", "type", "kind")


class _Place(NamedTuple):
    headings: Headings = ()
    under_rules: bool = False
    depth: int = 0
    """0 around a file's only document, and 1 in it."""


def read_tree(documents: list[Node], yaml_lines: list[str], out: Collector) -> None:
    place = _Place(depth=0 if len(documents) == 1 else 1)
    _Rules(out, yaml_lines).read([("", document) for document in documents], place)


class _Rules(TreeReader[_Place]):
    def __init__(self, out: Collector, yaml_lines: list[str]) -> None:
        self.out = out
        self.yaml_lines = yaml_lines

    def inside(self, key: str, alone: bool, place: _Place) -> _Place:
        # Beside "Safety", "Content" is a section too.
        is_wrapper = _is_wrapper(key) and (alone or plain_name(key) in _WRAPPERS | {"rules"})
        headings = place.headings if is_wrapper else (*place.headings, key)
        return _Place(headings, place.under_rules or plain_name(key) == "rules", place.depth + 1)

    def read_text(self, key: str, node: Scalar, place: _Place) -> None:
        text = self._cell(node)
        if text and is_polarity(key):
            key, text = "", after_lead_in(key, text)
        self.out.add(node.line, text, key, place.headings)

    def read_records(self, records: list[tuple[str, Mapping]], place: _Place) -> None:
        """Objects with the same fields form one table, so that all are read alike."""
        tables: dict[tuple[str, ...], Table] = {}
        rows = []
        for _, node in records:
            fields = [pair for pair in node.pairs if isinstance(pair[1], Scalar)]
            shape = tuple(name.text for name, _ in fields)
            row = Row(node.line, [self._cell(value, name.text) for name, value in fields])
            tables.setdefault(shape, Table(list(shape), [], node.line)).rows.append(row)
            rows.append((shape, row))
        columns = {
            shape: choose_columns(table, self.out)
            for shape, table in tables.items()
            if len(tables) == 1 or self._may_hold_text(table)
        }
        for (key, node), (shape, row) in zip(records, rows, strict=True):
            if (found := columns.get(shape)) is None:
                self.out.report(node.line, "skipped an object without a rule's text")
                continue
            own_id, above = key, place.headings
            if is_polarity(key):
                own_id, above = "", (*above, key)
            found.add(row, above, self.out, own_id)
            headings = (*above, *found.headings(row), row.cell(found.text))
            self._nested(node, _Place(headings, place.under_rules, place.depth + 1))

    def are_rows(self, lists: list[Sequence]) -> bool:
        # Lists of nothing but sentences are groups of rules.
        cells = (text_of(cell) for row in lists for cell in row.items)
        return bool(self.out.column) or not all(map(is_prose, cells))

    def read_rows(self, lists: list[Sequence], place: _Place) -> None:
        read_table(table_of_lists(lists, self.out.column, self.out), place.headings, self.out)

    def are_columns(self, names: list[str], records: list[Mapping]) -> bool:
        return are_columns(names, records, is_named=bool(self.out.column))

    def read_section(self, key: str, node: Mapping, place: _Place) -> None:
        if key or place.depth == 1 or not self._read_colon_line(node, place.headings):
            self._section(node, place, is_root=place.depth == 1)

    def _section(self, node: Mapping, place: _Place, is_root: bool) -> None:
        headings = place.headings
        lists = [key.text for key, value in node.pairs if not isinstance(value, Scalar)]
        chosen = [key for key in lists if self._is_column(key)]
        if chosen:  # The option named the list, and so says nothing of the fields inside.
            self.out.column, self.out.column_found = None, True
        chosen = chosen or [key for key in lists if plain_name(key) == "rules"]
        is_wrapper = bool(chosen) or any(map(_is_wrapper, lists))
        # Under "rules", "Content" and "Language" are subjects, unless a title shows a section.
        has_title = any(role_of(k.text) is Role.CONTEXT and _is_title(v) for k, v in node.pairs)
        all_rules = place.under_rules and not chosen and not (is_wrapper and has_title)
        children: list[Keyed] = []
        for key, value in node.pairs:
            name, role = key.text, role_of(key.text)
            is_rule = all_rules and not (isinstance(value, Scalar) and _is_about(name, value))
            if holds_prose(value) and (is_rule or (is_polarity(name) and name not in chosen)):
                children.append((name, value))
            elif not isinstance(value, Scalar):
                is_aside = plain_name(name) in _ASIDES or (is_wrapper and role is Role.DETAIL)
                is_list = name in chosen or plain_name(name) in _WRAPPERS or is_polarity(name)
                if is_list or not (chosen or is_aside):
                    children.append(("rules" if name in chosen else name, value))
                elif role is not Role.DETAIL:
                    self.out.report(key.line, f"skipped {name[:40]!r}, which is beside the rules")
                elif not chosen:
                    self.out.report(key.line, f"skipped {name[:40]!r}, which describes the file")
            elif lists and is_always_column(name) and not is_prose(value.text):
                headings = (*headings, f"{name}: {value.text}")
            elif lists and role is Role.CONTEXT and not ends_sentence(value.text):
                if not (is_root and plain_name(name) in _TITLES) or is_polarity(value.text):
                    headings = (*headings, text_of(value))
            elif role is Role.ID and {"text", "rule"} & set(map(plain_name, lists)):
                self.out.report(key.line, f"dropped the id {value.text[:40]!r}: its text is a list")
            elif is_wrapper:
                if is_prose(value.text) and not (is_root and role is not Role.UNKNOWN):
                    self.out.report(key.line, f"skipped {name[:40]!r}, which is beside the rules")
            elif is_root and describes_file(name, value.text):
                self.out.report(key.line, f"skipped {name[:40]!r}, which describes the file")
            else:
                children.append((name, value))
        self.read(children, place._replace(headings=headings))

    def _nested(self, record: Mapping, place: _Place) -> None:
        for key, value in record.pairs:
            if isinstance(value, Scalar):
                continue
            if _is_wrapper(key.text) or is_polarity(key.text):
                self.read([(key.text, value)], place)
            elif role_of(key.text) is not Role.DETAIL and not self.out.column:
                self.out.report_once(key.line, f"ignored the field {key.text[:40]!r}")

    def _read_colon_line(self, node: Mapping, headings: Headings) -> bool:
        """YAML takes "- At temples: take off your shoes" for a mapping."""
        if len(node.pairs) != 1:
            return False
        key, value = node.pairs[0]
        is_detail = role_of(key.text) is Role.DETAIL and not holds_prose(value)
        if not text_of(value) or is_code(key.text) or is_detail:
            return False
        self.out.add(node.line, after_lead_in(key.text, self._cell(value)), "", headings)
        return True

    def _maps_ids(self, node: Mapping, key: str) -> bool:
        has_column = any(self._is_column(name.text) for name, _ in node.pairs)
        return not has_column and has_several_rules(node, key)

    def is_record(self, key: str, node: Mapping, alone: bool, place: _Place) -> bool:
        """Tell one rule with its fields from a section, or from a mapping of ids to texts."""
        if not place.depth and (not is_lone_record(node) or self._maps_ids(node, "")):
            return False
        fields = [name.text for name, value in node.pairs if isinstance(value, Scalar)]
        lists = [name.text for name, value in node.pairs if not isinstance(value, Scalar)]
        if any(map(self._is_column, fields)):
            return True
        if any(map(_is_wrapper, lists)):
            return any(plain_name(name) in ("rule", "text", "rule text") for name in fields)
        if key and self._maps_ids(node, key):
            return False
        if Role.TEXT in map(role_of, fields) or has_id(node):
            return not _is_wrapper(key) or is_lone_record(node)
        # {"do": ..., "dont": ...} is two rules.
        are_keys = all(is_code(name) or is_polarity(name) for name in fields)
        return not key and not lists and len(fields) > 1 and not are_keys

    def _may_hold_text(self, table: Table) -> bool:
        if self.out.column and not self.out.column.isdecimal():
            return any(map(self._is_column, table.names))
        return not {Role.TEXT, Role.UNKNOWN}.isdisjoint(map(role_of, table.names))

    def _is_column(self, key: str) -> bool:
        column = self.out.column
        return bool(column and not column.isdecimal() and same_name(key, column))

    def _cell(self, node: Node, field: str = "") -> str:
        text = text_of(node)
        if self.yaml_lines and isinstance(node, Scalar) and not node.quoted and text:
            line = "".join(self.yaml_lines[node.line - 1 : node.line])
            # After a finished sentence or a detail, "# " starts a comment that was meant as one.
            is_open = role_of(field) in (Role.TEXT, Role.UNKNOWN) and not ends_sentence(text)
            cut = r" (#.+)" if is_open else r" (#\w.*)"
            if comment := re.match(cut, line.partition(text)[2]):
                self.out.report(
                    node.line,
                    f"read {comment[1][:40]!r} as a comment: put the rule in quotes to keep it",
                )
        return text


def _is_wrapper(key: str) -> bool:
    return plain_name(key) in _WRAPPERS or role_of(key) is Role.TEXT


def _is_title(value: Node) -> bool:
    return isinstance(value, Scalar) and not ends_sentence(value.text)


def _is_about(key: str, value: Scalar) -> bool:
    """Whether a text beside lists of rules may describe them."""
    return is_field(key) or (role_of(key) is not Role.UNKNOWN and _is_title(value))
