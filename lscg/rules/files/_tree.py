"""Rules in JSON and YAML: texts and objects, in lists, sections and wrappers."""

import re

from lscg.reading.nodes import Mapping, Node, Scalar, Sequence
from lscg.reading.rows import Row
from lscg.rules.files._collector import Collector, Headings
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
from lscg.rules.files._table import Table, find_table

_WRAPPERS = names(
    """items data entries records rows results list sections subsections categories chapters groups
    children subrules"""
)
_ASIDES = names("meta metadata schema columns index")
_SLUG = re.compile(r"[a-z_-]+")
_TITLES = ("title", "name", "description")

# A node, and the key that it stands under.
Keyed = tuple[str, Node]


class Tree:
    def __init__(self, out: Collector, yaml_lines: list[str] | None = None) -> None:
        self.out = out
        self.yaml_lines = yaml_lines

    def read(self, documents: list[Node]) -> None:
        if len(documents) == 1 and isinstance(root := documents[0], Mapping):
            if self._is_record(root, "") and _is_lone_record(root):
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
                row = Row(node.line, [self._cell(value) for _, value in fields])
                tables.setdefault(shape, Table(list(shape), [], node.line)).rows.append(row)
                rows[position] = shape, row
        columns = {
            shape: choose_columns(table, self.out)
            for shape, table in tables.items()
            if len(tables) == 1 or self._may_hold_text(table)
        }
        for position, (key, node) in enumerate(nodes):
            if isinstance(node, Scalar):
                self.out.add(node.line, self._cell(node), key, headings)
            elif position in rows and isinstance(node, Mapping):
                shape, row = rows[position]
                if shape in columns:
                    columns[shape].add(row, headings, self.out, key)
                    context = map(row.cell, [*columns[shape].context, columns[shape].text])
                    self._nested(node, (*headings, *context))
                else:
                    self.out.report(node.line, "skipped an object without a rule's text")
            else:
                # Beside "Safety", "Content" is a section too.
                is_alone = len(nodes) == 1 or plain_name(key) in _WRAPPERS | {"rules"}
                inner = headings if is_alone and self._is_wrapper(key) else (*headings, key)
                if isinstance(node, Sequence):
                    self._sequence(node, inner)
                elif key or not self._read_colon_line(node, headings):
                    self._section(node, inner, is_root=False)

    def _sequence(self, node: Sequence, headings: Headings) -> None:
        rows = as_rows(node)
        # Lists of nothing but sentences are groups of rules, and no table.
        if rows and (self.out.column or not all(is_prose(c) for r in rows for c in r.cells)):
            read_table(find_table(rows, self.out.column, self.out), headings, self.out)
        else:
            self._siblings([("", item) for item in node.items], headings)

    def _section(self, node: Mapping, headings: Headings, is_root: bool) -> None:
        if table := as_columns(node):
            read_table(table, headings, self.out)
            return
        lists = [key.text for key, value in node.pairs if not isinstance(value, Scalar)]
        chosen = [key for key in lists if self._is_column(key)]
        if chosen:  # The option named the list, and so says nothing of the fields inside.
            self.out.column, self.out.column_found = None, True
        chosen = chosen or [key for key in lists if plain_name(key) == "rules"]
        is_wrapper = bool(chosen) or any(map(self._is_wrapper, lists))
        children: list[Keyed] = []
        for key, value in node.pairs:
            name, role = key.text, role_of(key.text)
            if not isinstance(value, Scalar):
                is_aside = plain_name(name) in _ASIDES or (is_wrapper and role is Role.DETAIL)
                if name in chosen or plain_name(name) in _WRAPPERS or not (chosen or is_aside):
                    children.append(("rules" if name in chosen else name, value))
                elif role is not Role.DETAIL:
                    self.out.report(key.line, f"skipped {name[:40]!r}, which is beside the rules")
                elif not chosen:
                    self.out.report(key.line, f"skipped {name[:40]!r}, which describes the file")
            elif lists and role is Role.CONTEXT and not ends_sentence(value.text):
                if not (is_root and plain_name(name) in _TITLES):
                    headings = (*headings, cell_of(value))
            elif role is Role.ID and {"text", "rule"} & set(map(plain_name, lists)):
                self.out.report(key.line, f"dropped the id {value.text[:40]!r}: its text is a list")
            elif is_wrapper:
                if is_prose(value.text) and not (is_root and role is not Role.UNKNOWN):
                    self.out.report(key.line, f"skipped {name[:40]!r}, which is beside the rules")
            elif is_root and _describes_file(name, value.text):
                self.out.report(key.line, f"skipped {name[:40]!r}, which describes the file")
            else:
                children.append((name, value))
        self._siblings(children, headings)

    def _nested(self, record: Mapping, headings: Headings) -> None:
        for key, value in record.pairs:
            if isinstance(value, Scalar):
                continue
            if self._is_wrapper(key.text):
                self._siblings([(key.text, value)], headings)
            elif role_of(key.text) is not Role.DETAIL and not self.out.column:
                self.out.report_once(key.line, f"ignored the field {key.text[:40]!r}")

    def _read_colon_line(self, node: Mapping, headings: Headings) -> bool:
        """YAML takes "- At temples: take off your shoes" for a mapping."""
        if self.yaml_lines is None or len(node.pairs) != 1:
            return False
        key, value = node.pairs[0]
        if not isinstance(value, Scalar) or is_code(key.text) or _SLUG.fullmatch(key.text):
            return False
        self.out.add(node.line, f"{key.text}: {self._cell(value)}", "", headings)
        return True

    def _is_record(self, node: Mapping, key: str) -> bool:
        """Tell one rule with its fields from a section, or from a mapping of ids to texts."""
        fields = [name.text for name, value in node.pairs if isinstance(value, Scalar)]
        lists = [name.text for name, value in node.pairs if not isinstance(value, Scalar)]
        if any(map(self._is_column, fields)):
            return True
        if any(map(self._is_wrapper, lists)):
            return any(plain_name(name) in ("rule", "text", "rule text") for name in fields)
        roles = set(map(role_of, fields))
        if Role.TEXT in roles or Role.ID in roles:
            return not self._is_wrapper(key) or _is_lone_record(node)
        return not key and not lists and len(fields) > 1 and not all(map(is_code, fields))

    def _may_hold_text(self, table: Table) -> bool:
        if self.out.column and not self.out.column.isdecimal():
            return any(map(self._is_column, table.names))
        return not {Role.TEXT, Role.UNKNOWN}.isdisjoint(map(role_of, table.names))

    def _is_wrapper(self, key: str) -> bool:
        return plain_name(key) in _WRAPPERS or role_of(key) is Role.TEXT

    def _is_column(self, key: str) -> bool:
        column = self.out.column
        return bool(column and not column.isdecimal() and plain_name(key) == plain_name(column))

    def _cell(self, node: Node) -> str:
        text = cell_of(node)
        if self.yaml_lines and isinstance(node, Scalar) and not node.quoted and text:
            line = "".join(self.yaml_lines[node.line - 1 : node.line])
            if comment := re.match(r" (#\w.*)", line.partition(text)[2]):
                self.out.report(
                    node.line,
                    f"read {comment[1][:40]!r} as a comment: put the rule in quotes to keep it",
                )
        return text


def _is_lone_record(root: Mapping) -> bool:
    """Tell a file of one rule from one whose ids include "policy" or "content"."""
    roles = [role_of(key.text) for key, value in root.pairs if is_prose(cell_of(value))]
    has_id = any(role_of(key.text) is Role.ID and not is_prose(cell_of(v)) for key, v in root.pairs)
    has_lists = any(
        not isinstance(value, Scalar) and role_of(key.text) is not Role.DETAIL
        for key, value in root.pairs
    )
    return not has_lists and (has_id or Role.UNKNOWN not in roles)


def _describes_file(key: str, text: str) -> bool:
    if plain_name(key) == "description" or key.startswith(("$", "_")):
        return True
    return role_of(key) in (Role.DETAIL, Role.CONTEXT) and not ends_sentence(text)
