"""Rules in JSON and YAML: texts and objects, in lists, sections and wrappers."""

import re

from lscg.reading.nodes import Mapping, Node, Scalar, Sequence
from lscg.reading.rows import Row
from lscg.rules.files._collector import Collector, Headings, after_lead_in
from lscg.rules.files._columns import choose_columns, read_table
from lscg.rules.files._names import (
    Role,
    ends_sentence,
    is_code,
    is_prose,
    names,
    plain_name,
    role_of,
)
from lscg.rules.files._records import as_columns, as_rows, cell_of
from lscg.rules.files._shapes import (
    are_sections,
    describes_file,
    has_id,
    has_several_rules,
    holds_prose,
    is_field,
    is_lone_record,
)
from lscg.rules.files._table import Table, find_table
from lscg.rules.files._wording import is_polarity

_WRAPPERS = names(
    """items data entries records rows results list sections subsections categories chapters groups
    children subrules"""
)
_ASIDES = names("meta metadata schema columns index")
_TITLES = ("title", "name", "description", "type", "kind")

# A node, and the key that it stands under.
Keyed = tuple[str, Node]


class Tree:
    def __init__(self, out: Collector, yaml_lines: list[str] | None = None) -> None:
        self.out = out
        self.yaml_lines = yaml_lines
        self.under_rules = False

    def read(self, documents: list[Node]) -> None:
        if len(documents) == 1 and isinstance(root := documents[0], Mapping):
            if self._is_record(root, "") and is_lone_record(root) and not self._maps_ids(root, ""):
                self._siblings([("", root)], ())
            else:
                self._section(root, (), is_root=True)
        else:
            self._siblings([("", document) for document in documents], ())

    def _siblings(self, nodes: list[Keyed], headings: Headings) -> None:
        """Objects with the same fields form one table, so that all are read alike."""
        tables: dict[tuple[str, ...], Table] = {}
        rows: dict[int, tuple[tuple[str, ...], Row]] = {}
        for position, (key, node) in enumerate(nodes):
            if isinstance(node, Mapping) and self._is_record(node, key):
                fields = [pair for pair in node.pairs if isinstance(pair[1], Scalar)]
                shape = tuple(name.text for name, _ in fields)
                row = Row(node.line, [self._cell(value, name.text) for name, value in fields])
                tables.setdefault(shape, Table(list(shape), [], node.line)).rows.append(row)
                rows[position] = shape, row
        columns = {
            shape: choose_columns(table, self.out)
            for shape, table in tables.items()
            if len(tables) == 1 or self._may_hold_text(table)
        }
        for position, (key, node) in enumerate(nodes):
            if isinstance(node, Scalar):
                text = self._cell(node)
                if text and is_polarity(key):
                    self.out.add(node.line, after_lead_in(key, text), "", headings)
                else:
                    self.out.add(node.line, text, key, headings)
            elif position in rows and isinstance(node, Mapping):
                shape, row = rows[position]
                if shape in columns:
                    own_id, above = ("", (*headings, key)) if is_polarity(key) else (key, headings)
                    found = columns[shape]
                    found.add(row, above, self.out, own_id)
                    self._nested(node, (*above, *found.headings(row), row.cell(found.text)))
                else:
                    self.out.report(node.line, "skipped an object without a rule's text")
            else:
                # Beside "Safety", "Content" is a section too.
                is_alone = len(nodes) == 1 or plain_name(key) in _WRAPPERS | {"rules"}
                inner = headings if is_alone and self._is_wrapper(key) else (*headings, key)
                outer = self.under_rules
                self.under_rules |= plain_name(key) == "rules"
                if isinstance(node, Sequence):
                    self._sequence(node, inner)
                elif key or not self._read_colon_line(node, headings):
                    self._section(node, inner, is_root=False)
                self.under_rules = outer

    def _sequence(self, node: Sequence, headings: Headings) -> None:
        rows = as_rows(node)
        # Lists of nothing but sentences are groups of rules, and no table.
        if rows and (self.out.column or not all(is_prose(c) for r in rows for c in r.cells)):
            read_table(find_table(rows, self.out.column, self.out), headings, self.out)
        else:
            self._siblings([("", item) for item in node.items], headings)

    def _section(self, node: Mapping, headings: Headings, is_root: bool) -> None:
        if (table := as_columns(node)) and (self.out.column or not are_sections(table)):
            read_table(table, headings, self.out)
            return
        lists = [key.text for key, value in node.pairs if not isinstance(value, Scalar)]
        chosen = [key for key in lists if self._is_column(key)]
        if chosen:  # The option named the list, and so says nothing of the fields inside.
            self.out.column, self.out.column_found = None, True
        chosen = chosen or [key for key in lists if plain_name(key) == "rules"]
        is_wrapper = bool(chosen) or any(map(self._is_wrapper, lists))
        # Under "rules", "Content" and "Language" are subjects, unless a title shows a section.
        has_title = any(role_of(k.text) is Role.CONTEXT and _is_title(v) for k, v in node.pairs)
        all_rules = self.under_rules and not chosen and not (is_wrapper and has_title)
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
            elif lists and role is Role.CONTEXT and not ends_sentence(value.text):
                if not (is_root and plain_name(name) in _TITLES) or is_polarity(value.text):
                    headings = (*headings, cell_of(value))
            elif role is Role.ID and {"text", "rule"} & set(map(plain_name, lists)):
                self.out.report(key.line, f"dropped the id {value.text[:40]!r}: its text is a list")
            elif is_wrapper:
                if is_prose(value.text) and not (is_root and role is not Role.UNKNOWN):
                    self.out.report(key.line, f"skipped {name[:40]!r}, which is beside the rules")
            elif is_root and describes_file(name, value.text):
                self.out.report(key.line, f"skipped {name[:40]!r}, which describes the file")
            else:
                children.append((name, value))
        self._siblings(children, headings)

    def _nested(self, record: Mapping, headings: Headings) -> None:
        for key, value in record.pairs:
            if isinstance(value, Scalar):
                continue
            if self._is_wrapper(key.text) or is_polarity(key.text):
                self._siblings([(key.text, value)], headings)
            elif role_of(key.text) is not Role.DETAIL and not self.out.column:
                self.out.report_once(key.line, f"ignored the field {key.text[:40]!r}")

    def _read_colon_line(self, node: Mapping, headings: Headings) -> bool:
        """YAML takes "- At temples: take off your shoes" for a mapping."""
        if len(node.pairs) != 1:
            return False
        key, value = node.pairs[0]
        is_detail = role_of(key.text) is Role.DETAIL and not holds_prose(value)
        if not cell_of(value) or is_code(key.text) or is_detail:
            return False
        self.out.add(node.line, after_lead_in(key.text, self._cell(value)), "", headings)
        return True

    def _maps_ids(self, node: Mapping, key: str) -> bool:
        has_column = any(self._is_column(name.text) for name, _ in node.pairs)
        return not has_column and has_several_rules(node, key)

    def _is_record(self, node: Mapping, key: str) -> bool:
        """Tell one rule with its fields from a section, or from a mapping of ids to texts."""
        fields = [name.text for name, value in node.pairs if isinstance(value, Scalar)]
        lists = [name.text for name, value in node.pairs if not isinstance(value, Scalar)]
        if any(map(self._is_column, fields)):
            return True
        if any(map(self._is_wrapper, lists)):
            return any(plain_name(name) in ("rule", "text", "rule text") for name in fields)
        if key and self._maps_ids(node, key):
            return False
        if Role.TEXT in map(role_of, fields) or has_id(node):
            return not self._is_wrapper(key) or is_lone_record(node)
        # {"do": ..., "dont": ...} is two rules.
        are_keys = all(is_code(name) or is_polarity(name) for name in fields)
        return not key and not lists and len(fields) > 1 and not are_keys

    def _may_hold_text(self, table: Table) -> bool:
        if self.out.column and not self.out.column.isdecimal():
            return any(map(self._is_column, table.names))
        return not {Role.TEXT, Role.UNKNOWN}.isdisjoint(map(role_of, table.names))

    def _is_wrapper(self, key: str) -> bool:
        return plain_name(key) in _WRAPPERS or role_of(key) is Role.TEXT

    def _is_column(self, key: str) -> bool:
        column = self.out.column
        return bool(column and not column.isdecimal() and plain_name(key) == plain_name(column))

    def _cell(self, node: Node, field: str = "") -> str:
        text = cell_of(node)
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


def _is_title(value: Node) -> bool:
    return isinstance(value, Scalar) and not ends_sentence(value.text)


def _is_about(key: str, value: Scalar) -> bool:
    """Whether a text beside lists of rules may describe them."""
    return is_field(key) or (role_of(key) is not Role.UNKNOWN and _is_title(value))
