"""Seeing JSON and YAML as tables."""

from lscg.reading.nodes import Mapping, Node, Scalar, Sequence
from lscg.reading.rows import Row
from lscg.rules.files._names import Role, role_of
from lscg.rules.files._table import Table


def cell_of(node: Node) -> str:
    return node.text.strip() if isinstance(node, Scalar) and not node.is_null else ""


def as_rows(node: Sequence) -> list[Row] | None:
    """The rows of [["id", "rule"], ["1", "Be kind"]]."""
    rows = []
    for item in node.items:
        if not isinstance(item, Sequence) or not all(isinstance(c, Scalar) for c in item.items):
            return None
        rows.append(Row(item.line, [cell_of(cell) for cell in item.items]))
    return rows or None


def as_columns(node: Mapping) -> Table | None:
    """The table in {"id": [...], "rule": [...]}, or in the same with row numbers as keys."""
    names = [key.text for key, _ in node.pairs]
    roles = [role_of(name) for name in names]
    # Plurals, such as "rules" and "policies", are sections.
    singular = [n for n in names if role_of(n) is Role.TEXT and not n.endswith("s")]
    if not singular or (len(singular) < 2 and not {Role.ID, Role.CONTEXT} & set(roles)):
        return None
    columns = []
    for _, value in node.pairs:
        if isinstance(value, Scalar):
            return None
        columns.append(value.items if isinstance(value, Sequence) else [v for _, v in value.pairs])
    if len(set(map(len, columns))) > 1 or not all(
        isinstance(cell, Scalar) for column in columns for cell in column
    ):
        return None
    rows = [Row(cells[0].line, list(map(cell_of, cells))) for cells in zip(*columns, strict=True)]
    return Table(names, rows, node.line)
