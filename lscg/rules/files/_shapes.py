"""Telling one rule's record from a mapping whose keys only look like the names of fields."""

from lscg.reading.nodes import Mapping, Node, Scalar, Sequence, text_of
from lscg.reading.tables import names, plain_name
from lscg.rules.files._names import Role, ends_sentence, is_code, is_prose, role_of
from lscg.rules.files._wording import is_statement

# Unlike "content", "language" and "code", these are never the subject of a rule.
_TEXT_FIELDS = names("rule text description snippet norm statement wording") | {"rule text"}
_OTHER_FIELDS = names(
    """id title heading chapter section subsection category topic type kind note notes reason
    rationale example examples author owner source created updated exception exceptions unless"""
)


def is_field(key: str) -> bool:
    return plain_name(key) in _TEXT_FIELDS or plain_name(key) in _OTHER_FIELDS


def holds_prose(node: Node) -> bool:
    if isinstance(node, Scalar):
        return is_prose(node.text)
    values = node.items if isinstance(node, Sequence) else [value for _, value in node.pairs]
    return any(map(holds_prose, values))


def has_id(node: Mapping) -> bool:
    return any(
        role_of(key.text) is Role.ID and isinstance(value, Scalar) and not is_statement(value.text)
        for key, value in node.pairs
    )


def has_several_rules(node: Mapping, key: str) -> bool:
    """Recognise {"content": "No adult content.", "language": "Never swear."} under `key`."""
    fields = [(name.text, value) for name, value in node.pairs if holds_prose(value)]
    if has_id(node) or any(plain_name(name) in _TEXT_FIELDS for name, _ in fields):
        return False
    texts = [value for name, value in fields if role_of(name) is Role.TEXT]
    if len(texts) != 1:
        return bool(fields)
    is_sentence = ends_sentence(text_of(texts[0]))
    return not all(
        value is texts[0]
        or is_field(name)
        or (is_code(key) and role_of(name) is Role.UNKNOWN)
        or (is_sentence and isinstance(value, Scalar) and not ends_sentence(value.text))
        for name, value in fields
    )


def is_lone_record(root: Mapping) -> bool:
    """Tell a file of one rule from one whose ids include "policy" or "content"."""
    roles = {role_of(key.text) for key, value in root.pairs if is_prose(text_of(value))}
    has_lists = any(
        not isinstance(value, Scalar) and role_of(key.text) is not Role.DETAIL
        for key, value in root.pairs
    )
    return not has_lists and (has_id(root) or roles.isdisjoint({Role.UNKNOWN, Role.ID}))


def are_columns(keys: list[str], records: list[Mapping], is_named: bool) -> bool:
    """Plurals are sections, and so are lists of sentences under "Content" and "Code"."""
    texts = sum(role_of(name) is Role.TEXT and not name.endswith("s") for name in keys)
    if not texts or (texts == 1 and {Role.ID, Role.CONTEXT}.isdisjoint(map(role_of, keys))):
        return False
    others = (v for own in records for k, v in own.pairs if role_of(k.text) is not Role.TEXT)
    return is_named or any(map(is_field, keys)) or not all(is_statement(text_of(v)) for v in others)


def describes_file(key: str, text: str) -> bool:
    if plain_name(key) == "description" or key.startswith(("$", "_")):
        return True
    is_rule = ends_sentence(text) or (is_statement(text) and plain_name(key) == "language")
    return role_of(key) in (Role.DETAIL, Role.CONTEXT) and not is_rule
