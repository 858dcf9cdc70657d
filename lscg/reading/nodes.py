"""The tree that JSON and YAML are parsed into. Every scalar stays the text that was written."""

from dataclasses import dataclass


@dataclass(slots=True)
class Scalar:
    line: int
    text: str
    quoted: bool = True
    folded: bool = False
    """Whether YAML joined it from several bare lines."""

    @property
    def is_null(self) -> bool:
        return not self.quoted and self.text.lower() in ("", "~", "null")


@dataclass(slots=True)
class Sequence:
    line: int
    items: list["Node"]


@dataclass(slots=True)
class Mapping:
    line: int
    pairs: list[tuple[Scalar, "Node"]]
    """In file order, repeated keys included."""

    def get(self, key: str) -> "Node | None":
        return next((value for name, value in self.pairs if name.text == key), None)

    def text(self, key: str) -> str:
        value = self.get(key)
        return value.text if isinstance(value, Scalar) else ""


Node = Scalar | Sequence | Mapping


def texts_of(node: Node | None) -> list[str]:
    """The texts of a scalar or of a list of scalars, without nulls."""
    items = node.items if isinstance(node, Sequence) else [node]
    return [item.text.strip() for item in items if isinstance(item, Scalar) and not item.is_null]


def text_of(node: Node | None) -> str:
    """A scalar's text. Empty for a null, a list or a mapping."""
    return node.text.strip() if isinstance(node, Scalar) and not node.is_null else ""


def is_flat(node: Sequence) -> bool:
    return all(isinstance(item, Scalar) for item in node.items)
