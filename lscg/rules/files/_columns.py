"""Choosing the columns that hold a rule's text, id and context, and reading rules from them."""

from dataclasses import dataclass

from lscg.reading.rows import Row, loss_in
from lscg.reading.tables import Table, plain_name
from lscg.rules.files._always import is_always_column
from lscg.rules.files._collector import Collector, Headings, after_lead_in
from lscg.rules.files._names import Role, is_code, is_prose, role_of
from lscg.rules.files._wording import is_polarity, is_statement

# A rule's own title stands inside its section, wherever its column is.
_DEPTHS = {"chapter": 0, "subsection": 2, "subcategory": 2, "subheading": 2, "title": 3, "name": 3}
_COUNTERS = ("#", "no", "nr", "num", "number")


@dataclass(frozen=True)
class Columns:
    text: int
    id: int | None
    context: dict[int, str]
    """Each with the label that its cells need, if any: "allowed: no"."""
    lead_in: str
    id_is_guess: bool

    def headings(self, row: Row) -> Headings:
        cells = ((label, row.cell(index)) for index, label in self.context.items())
        return tuple(after_lead_in(label, cell) for label, cell in cells if cell)

    def add(self, row: Row, headings: Headings, out: Collector, key: str = "") -> None:
        """`key` is the id of a rule that has none among its cells."""
        own_id = key if self.id is None else row.cell(self.id) or key
        if self.id_is_guess and (key or out.has_id(own_id)):
            if not key:
                out.report(row.line, f"dropped the id {own_id[:40]!r}: an earlier rule has it")
            own_id = key
        if text := row.cell(self.text):
            text = text if loss_in(text) else after_lead_in(self.lead_in, text)
            out.add(row.line, text, own_id, (*headings, *self.headings(row)))
        elif cells := row.filled():
            out.report(row.line, f"skipped {cells[0][:40]!r}: it has no rule's text")


def read_table(table: Table, headings: Headings, out: Collector) -> None:
    if table.rows:
        columns = choose_columns(table, out)
        for row in table.rows:
            columns.add(row, headings, out)


def choose_columns(table: Table, out: Collector) -> Columns:
    text = find_column(table, out)
    if text is None:
        text = table.column(out.column, out) if out.column else _text_column(table, out)
    own_id = id_column(table, text)
    context = dict.fromkeys(context_columns(table, text), "")
    context |= _polarity_columns(table, [text, own_id, *context])
    is_guess = own_id is not None and bool(table.names) and _role(table, own_id) is Role.UNKNOWN
    columns = Columns(text, own_id, context, header_lead_in(table, text), is_guess)
    for index in _filled(table):
        used = index in (columns.text, columns.id, *columns.context)
        # Another column of sentences may qualify the rules, as "unless" does.
        doubtful = not table.names or _holds_prose(table, index)
        if doubtful and not (used or out.column) and _role(table, index) is Role.UNKNOWN:
            out.report_once(table.line, f"ignored the column {table.listed([index])}")
    return columns


def find_column(table: Table, out: Collector) -> int | None:
    """The column that the user named, if this table has it."""
    found = table.find_column(out.column, out) if out.column else None
    out.column_found |= found is not None
    return found


def named(table: Table, role: Role) -> list[int]:
    return [index for index, name in enumerate(table.names) if role_of(name) is role]


def id_column(table: Table, text: int | None) -> int | None:
    ids = [i for i in named(table, Role.ID) if i != text and _role(table, i) is Role.ID]
    by_name = {plain_name(table.names[index]): index for index in reversed(ids)}
    # "#" and "No." count the rows of a table that has ids as well.
    if set(by_name).issubset(_COUNTERS):
        for index in named(table, Role.UNKNOWN):
            if index != text and _holds_own_ids(table, index):
                return index
    if ids:
        with_id = (index for name, index in by_name.items() if name.endswith("id"))
        return by_name.get("rule id", next(with_id, ids[0]))
    # "rule" beside "description" holds codes, and so may the first column without a header.
    for index in named(table, Role.TEXT) if table.names else [0]:
        cells = [row.cell(index) for row in table.rows if row.cell(index)]
        if index != text and cells and all(map(is_code, cells)):
            return index
    return None


def context_columns(table: Table, text: int | None) -> list[int]:
    def depth(index: int) -> int:
        return _DEPTHS.get(plain_name(table.names[index]).removeprefix("rule "), 1)

    return sorted((index for index in named(table, Role.CONTEXT) if index != text), key=depth)


def header_lead_in(table: Table, text: int) -> str:
    """A header such as "Forbidden" is part of each rule below it."""
    name = table.name_of(text)
    return name if is_polarity(name) else ""


def _polarity_columns(table: Table, used: list[int | None]) -> dict[int, str]:
    """Find "effect: deny" and "allowed: no", which decide what the text means."""
    labels = {}
    for index in _filled(table):
        if index in used or _role(table, index) is Role.ID:
            continue
        cells = set(table.sample(index))
        is_label = header_lead_in(table, index) or is_always_column(table.name_of(index))
        if is_label and not _holds_prose(table, index):
            labels[index] = table.names[index]
        elif all(is_polarity(cell) and plain_name(cell) != "no" for cell in cells):
            labels[index] = ""
    return labels


def _holds_own_ids(table: Table, index: int) -> bool:
    """Recognise "Req ID". A column that refers to something else repeats itself."""
    name = plain_name(table.names[index])
    if not name.endswith((" id", " identifier")) or name.startswith("parent "):
        return False
    cells = [cell for row in table.rows if (cell := row.cell(index))]
    return 0 < len(cells) == len(set(cells)) and not _holds_statements(table, index)


def _text_column(table: Table, out: Collector) -> int:
    texts, filled = named(table, Role.TEXT), _filled(table)
    if len(texts) == 1 and not _holds_codes(table, texts[0]):
        return texts[0]
    explicit = [index for index in texts if plain_name(table.names[index]) == "rule text"]
    unnamed = [index for index in filled if _role(table, index) is Role.UNKNOWN]
    if table.names:
        unnamed = [i for i in unnamed if i >= len(table.names) or not _holds_own_ids(table, i)]
    for candidates in explicit, [i for i in texts if not _holds_codes(table, i)], unnamed:
        if len(candidates) > 1:
            candidates = [i for i in candidates if _holds_prose(table, i)] or candidates
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            break
    if not candidates and len(texts) == 1:
        return texts[0]
    raise out.error(
        table.line,
        f"cannot tell which of {table.listed(candidates)} holds the rules: "
        f"choose with {out.column_option}",
    )


def _role(table: Table, index: int) -> Role:
    role = role_of(table.name_of(index))
    # A sentence under "code" is about code.
    return Role.UNKNOWN if role is Role.ID and _holds_statements(table, index) else role


def _filled(table: Table) -> list[int]:
    return [index for index in range(table.width) if table.sample(index)]


def _holds_prose(table: Table, index: int) -> bool:
    cells = table.sample(index)
    return bool(cells) and sum(map(is_prose, cells)) * 2 >= len(cells)


def _holds_statements(table: Table, index: int) -> bool:
    cells = table.sample(index)
    return sum(map(is_statement, cells)) * 2 > len(cells)


def _holds_codes(table: Table, index: int) -> bool:
    return all(map(is_code, table.sample(index)))
