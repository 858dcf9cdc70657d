"""Labelled pairs of a text and a rule that binds it."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lscg.reading.content import Content, read_content
from lscg.reading.nodes import Mapping, Scalar, Sequence, text_of
from lscg.reading.rows import Row, loss_in
from lscg.reading.source import Source
from lscg.reading.tables import Table, names, plain_name
from lscg.reading.trees import TreeReader
from lscg.rules.files._table import delimited_table, sheet_tables, table_of_lists
from lscg.rules.question import LONGEST_PASSAGE
from lscg.rules.rule import under_context

# In order of preference: beside "rule", an "id" numbers the pairs.
_RULE_NAMES = ("rule", "rules", "rule id", "rule ids", "rule text", "id")
_LABEL_WORDS = names(
    "label labels relevant relevance pair match matches applies applicable binds binding positive "
    "gold target"
)
_VERDICT_COLUMNS = names("status verdict")
_VERDICTS = names("violated satisfied followed unrelated")
# A rule binds a text that obeys it as much as one that breaks it.
_YES = names("1 true yes y positive relevant match applies binding violated satisfied followed")
_NO = names("0 -1 false no n negative irrelevant unrelated none")


class Labelled(NamedTuple):
    pairs: list[tuple[str, str]]
    verdicts: list[tuple[str, str, str]]
    """The rows that are labelled with a verdict: text, rule and verdict."""


def read_pairs(path: Path) -> list[tuple[str, str]]:
    return read_labelled(path).pairs


def read_labelled(path: Path) -> Labelled:
    """Read each text with its rule, which is an id or the rule's own text, as written."""
    out = Source(str(path), "file of pairs")
    tables = _tables(read_content(path, out), out)
    if tables and not any(map(_columns, tables)):
        found = ", ".join(repr(name[:30]) for name in tables[0].names[:20]) or "no header"
        raise out.error(
            tables[0].line,
            f"pairs need the columns 'text' and 'rule' (or 'rule_id'), and this has {found}",
        )
    pairs: list[tuple[str, str]] = []
    verdicts: list[tuple[str, str, str]] = []
    unpaired: list[int] = []
    taught: set[int] = set()
    for table in tables:
        out.sheet = table.name
        if (columns := _columns(table)) is None:
            out.report(table.line, "skipped what has no 'text' or no 'rule'")
            continue
        labels = [i for i, name in enumerate(table.names) if _is_label(name)]
        judged = [i for i, name in enumerate(table.names) if plain_name(name) in _VERDICT_COLUMNS]
        for row in table.rows:
            text, rule = map(row.cell, columns)
            verdict = _verdict(table, row, judged + labels, out)
            if loss := loss_in(text) or loss_in(rule):
                out.report(row.line, f"skipped {loss}")
            elif not (text and rule):
                out.report(row.line, f"skipped a pair without its {'rule' if text else 'text'}")
            else:
                is_pair = all(_is_pair(table.names[i], row.cell(i), row.line, out) for i in labels)
                if {"id", "rule", "context", "status", "applies"} <= set(table.names):
                    # As `lscg check` writes it. Its headings tell rules of one wording apart.
                    rule = under_context(_named(table, row, "context"), rule)
                if verdict == "violated" or (is_pair and verdict != "unrelated"):
                    pairs.append((text, rule))
                else:
                    unpaired.append(row.line)
                if verdict:
                    verdicts.append((_passage(table, row, text), rule, verdict))
                    taught.add(row.line)
    # Beside violations, a row that is unrelated teaches the judge, and is not lost.
    if any(verdict == "violated" for *_, verdict in verdicts):
        unpaired = [line for line in unpaired if line not in taught]
    if unpaired:
        out.sheet = ""
        out.report(unpaired[0], f"skipped rows that are not labelled as pairs: {len(unpaired):,}")
    out.finish(len(pairs), "pairs")
    return Labelled(pairs, verdicts)


def _verdict(table: Table, row: Row, columns: list[int], out: Source) -> str | None:
    cells = [row.cell(index).casefold() for index in columns]
    # Such as "violation". Any other status may be about something else, as "reviewed" is.
    if typo := next(
        (own for own in cells if own.startswith("viol") and own not in _VERDICTS), None
    ):
        raise out.error(row.line, f"cannot tell whether {typo[:40]!r} means 'violated': write that")
    verdict = next((cell for cell in cells if cell in _VERDICTS), None)
    if verdict and _named(table, row, "turn"):
        out.report(row.line, "the judge is not trained on a turn without its conversation")
        return None
    return verdict


def _passage(table: Table, row: Row, text: str) -> str:
    """The part of a long text that `lscg check` gave its verdict on."""
    start, end = (_named(table, row, name) for name in ("start", "end"))
    are_offsets = all(own.isdecimal() and len(own) < 10 for own in (start, end))
    return (
        text[int(start) : int(end)] or text if are_offsets and len(text) > LONGEST_PASSAGE else text
    )


def _named(table: Table, row: Row, name: str) -> str:
    return row.cell(table.names.index(name)) if name in table.names else ""


def _columns(table: Table) -> tuple[int, int] | None:
    plain = [plain_name(name) for name in table.names]
    rule = next((name for name in _RULE_NAMES if name in plain), None)
    return (plain.index("text"), plain.index(rule)) if rule and "text" in plain else None


def _is_label(name: str) -> bool:
    return not _LABEL_WORDS.isdisjoint(plain_name(name).split()[-1:])


def _is_pair(name: str, label: str, line: int, out: Source) -> bool:
    with suppress(ValueError):
        label = f"{float(label):g}"
    if label and label.casefold() not in _YES | _NO:
        raise out.error(
            line,
            f"cannot tell whether the {name!r} {label[:40]!r} marks a pair: "
            "write 1 or 0, or remove that column if every row is a pair",
        )
    return label.casefold() in _YES


def _tables(content: Content, out: Source) -> list[Table]:
    if content.format == "workbook":
        return sheet_tables(content, "text", out)
    if content.format not in ("json", "yaml"):
        return [delimited_table(content.text, "text", out)]
    tables: list[Table] = []
    _Tables(out).read([("", node) for node in content.trees(out)], tables)
    return tables


class _Tables(TreeReader[list[Table]]):
    def __init__(self, out: Source) -> None:
        self.out = out

    def are_columns(self, names: list[str], records: list[Mapping]) -> bool:
        return _columns(Table(names, [])) is not None

    def is_record(self, key: str, node: Mapping, alone: bool, place: list[Table]) -> bool:
        fields = [plain_name(name.text) for name, value in node.pairs if isinstance(value, Scalar)]
        return "text" in fields or len(fields) == len(node.pairs)

    def read_text(self, key: str, node: Scalar, place: list[Table]) -> None:
        if not node.is_null:
            place.append(Table([], [], node.line))

    def read_records(self, records: list[tuple[str, Mapping]], place: list[Table]) -> None:
        place += (_record(node) for _, node in records)

    def read_rows(self, lists: list[Sequence], place: list[Table]) -> None:
        place.append(table_of_lists(lists, "text", self.out))

    def read_section(self, key: str, node: Mapping, place: list[Table]) -> None:
        self.read([("", value) for _, value in node.pairs if not isinstance(value, Scalar)], place)


def _record(node: Mapping) -> Table:
    """One row, or one for each rule if the object lists several."""
    table = Table([key.text for key, _ in node.pairs], [], node.line)
    cells = [text_of(value) for _, value in node.pairs]
    if columns := _columns(table):
        index = columns[1]
        rules = node.pairs[index][1]
        for rule in rules.items if isinstance(rules, Sequence) and rules.items else [rules]:
            table.rows.append(Row(node.line, [*cells[:index], text_of(rule), *cells[index + 1 :]]))
    return table
