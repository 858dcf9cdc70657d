"""Lists of JSON or YAML objects, read as a table whose header is their keys."""

from lscg.reading.nodes import Mapping, Node, Scalar, Sequence, texts_of
from lscg.reading.rows import Row
from lscg.reading.source import MAX_VALUES
from lscg.reading.tables import Table
from lscg.words.lists._advice import join_notes, read_advice
from lscg.words.lists._collector import Collector
from lscg.words.lists._columns import choose_columns
from lscg.words.lists._headers import Role, is_surely_header, role_of


def has_word_field(record: Mapping) -> bool:
    roles = (role_of(key.text) for key, value in record.pairs if isinstance(value, Scalar))
    return any(role in (Role.WORD, Role.MAYBE_WORD) for role in roles)


def cell_text(node: Node) -> str:
    return node.text.strip() if isinstance(node, Scalar) else ", ".join(texts_of(node))


def advice_of(node: Node | None, note: str | None = None) -> tuple[str | None, str | None]:
    """Read a replacement or a list of them. Unlike an empty cell, "" means "leave it out"."""
    choices = texts_of(node)
    if len(choices) > 1:
        return read_advice(choices[0])[0], join_notes(", ".join(choices), note)
    if choices == [""]:
        return "", note
    return read_advice("".join(choices), note)


def read_records(records: list[Mapping], column: str | None, out: Collector) -> None:
    fields = [{_field_name(key): value for key, value in record.pairs} for record in records]
    if column is None:
        _merge_word_fields(fields)
    names = list(dict.fromkeys(name for record in fields for name in record))
    if len(names) * len(records) > MAX_VALUES:
        raise out.error(records[0].line, f"a list may have at most {MAX_VALUES:,} values")
    body = [
        Row(record.line, [cell_text(values[name]) if name in values else "" for name in names])
        for record, values in zip(records, fields, strict=True)
    ]
    columns = choose_columns(Table(names, body, records[0].line), column, out)
    for record, values, row in zip(records, fields, body, strict=True):
        if columns.allows(row):
            out.report(
                row.line, f"skipped {row.cell(columns.word)!r}, which is not marked as banned"
            )
            continue
        word = values.get(names[columns.word])
        notes = (text for index in columns.notes for text in texts_of(values.get(names[index])))
        advice = None if columns.replacement is None else values.get(names[columns.replacement])
        replacement, note = advice_of(advice, join_notes(*notes))
        words = [text for text in _words(word) if text]
        if not words and any(any(texts_of(value)) for value in values.values()):
            out.report(record.line, f"skipped an object that has no {names[columns.word]!r}")
        # Exports write an empty cell as "", which is no advice.
        if texts_of(advice) == [""]:
            replacement = None
        for text in words:
            out.add(record.line, text, replacement, note, columns.is_case_sensitive(row))


def _merge_word_fields(fields: list[dict[str, Node]]) -> None:
    """Make one column of "word" and "phrase" if no object has both."""
    used = dict.fromkeys(name for record in fields for name in record)
    names = [name for name in used if role_of(name) is Role.WORD and is_surely_header(name)]
    if len(names) < 2 or any(len(record.keys() & names) > 1 for record in fields):
        return
    for record in fields:
        for name in record.keys() & names:
            record[names[0]] = record.pop(name)


def _words(node: Node | None) -> list[str]:
    items = node.items if isinstance(node, Sequence) else [node]
    return [item.text.strip() for item in items if isinstance(item, Scalar)]


def _field_name(key: Scalar) -> str:
    return key.text.strip().lower()
