"""Walking JSON and YAML, and seeing the tables in them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import groupby
from typing import Generic, TypeVar

from lscg.reading.nodes import Mapping, Node, Scalar, Sequence, is_flat, texts_of

Place = TypeVar("Place")
Keyed = tuple[str, Node]
"""A node and the key that it stands under, which is empty in a list."""


class TreeReader(ABC, Generic[Place]):
    """Sorts nodes into texts, records, rows and sections. A subclass says what each one means.

    A `Place` is what it remembers of the sections around a node.
    """

    def read(self, nodes: list[Keyed], place: Place) -> None:
        def is_record(keyed: Keyed) -> bool:
            key, node = keyed
            return isinstance(node, Mapping) and self.is_record(key, node, len(nodes) == 1, place)

        for are_records, run in groupby(nodes, is_record):
            if are_records:
                self.read_records(
                    [(k, node) for k, node in run if isinstance(node, Mapping)], place
                )
                continue
            for key, node in run:
                inside = self.inside(key, len(nodes) == 1, place)
                if isinstance(node, Scalar):
                    self.read_text(key, node, place)
                elif isinstance(node, Sequence):
                    self.read_list(node, inside)
                elif records := self.frame(node):
                    self.read_records([("", record) for record in records], inside)
                else:
                    self.read_section(key, node, inside)

    def read_list(self, node: Sequence, place: Place) -> None:
        rows = [item for item in node.items if isinstance(item, Sequence) and is_flat(item)]
        if rows and len(rows) == len(node.items) and self.are_rows(rows):
            self.read_rows(rows, place)
        else:
            self.read([("", item) for item in node.items], place)

    def frame(self, node: Mapping) -> list[Mapping]:
        """The records of a data frame, in the layouts that pandas exports. Else none."""
        header, data = node.get("columns"), node.get("data")
        if isinstance(header, Sequence) and isinstance(data, Sequence):
            names = [Scalar(header.line, name) for name in texts_of(header)]
            rows = [row.items for row in data.items if isinstance(row, Sequence) and row.items]
            if len(rows) == len(data.items):
                return list(_records(names, rows))
        columns = [_column(value) for _, value in node.pairs]
        if not all(columns) or len(set(map(len, columns))) != 1:
            return []
        keys = [key for key, _ in node.pairs]
        records = list(_records(keys, [list(row) for row in zip(*columns, strict=True)]))
        return records if self.are_columns([key.text for key in keys], records) else []

    def inside(self, key: str, alone: bool, place: Place) -> Place:
        """The place of what stands under the key."""
        return place

    def are_rows(self, lists: list[Sequence]) -> bool:
        """Tell a table's rows from groups of texts."""
        return True

    @abstractmethod
    def are_columns(self, names: list[str], records: list[Mapping]) -> bool:
        """Tell a table's columns from sections that have one length by chance."""

    @abstractmethod
    def is_record(self, key: str, node: Mapping, alone: bool, place: Place) -> bool: ...

    @abstractmethod
    def read_text(self, key: str, node: Scalar, place: Place) -> None: ...

    @abstractmethod
    def read_records(self, records: list[tuple[str, Mapping]], place: Place) -> None: ...

    @abstractmethod
    def read_rows(self, lists: list[Sequence], place: Place) -> None: ...

    @abstractmethod
    def read_section(self, key: str, node: Mapping, place: Place) -> None: ...


def _column(node: Node) -> list[Node]:
    if isinstance(node, Scalar):
        return []
    cells = node.items if isinstance(node, Sequence) else [value for _, value in node.pairs]
    return cells if all(isinstance(cell, Scalar) for cell in cells) else []


def _records(names: list[Scalar], rows: list[list[Node]]) -> Iterator[Mapping]:
    return (Mapping(row[0].line, list(zip(names, row, strict=False))) for row in rows)
