"""A table for a terminal, a spreadsheet or another program, with its text kept as text."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lscg.atomic_write import replacing
from lscg.cli._console import printable
from lscg.errors import LscgError
from pipeline.report.results import interval_of

_WIDEST = 60
_BOUND = re.compile(r"ci_(low|high)$")
_FORMULA = re.compile(r"[\t\r\n]|[\s\ufeff\u200b]*[=+\-@]")
# A spreadsheet in some countries splits at a semicolon, whatever the quotes.
_INNER_FORMULA = re.compile(r'([;\t])(?=[ "]*[=+\-@])')
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f]")


def as_text(table: pd.DataFrame) -> str:
    cells = table.astype(object).where(table.notna(), "-").map(_on_one_line)
    widths = [max(len(name), cells[name].str.len().max()) for name in cells]
    lines = (
        "  ".join(text.ljust(width) for text, width in zip(row, widths, strict=True)).rstrip()
        for row in [tuple(cells.columns), *cells.itertuples(index=False)]
    )
    return "\n".join(lines)


def with_intervals(
    cells: Sequence[Mapping[str, Any]], shown: Sequence[str], rates: Sequence[str]
) -> pd.DataFrame:
    """A row for each cell, with each rate's interval beside it, and its spread over seeds."""
    rows = []
    for cell in cells:
        keys = [
            "model",
            "strategy",
            "size",
            *(shown or cell),
            "seeds",
            *(f"{r}_std" for r in rates),
        ]
        plain = (key for key in keys if key in cell and not isinstance(cell[key], Mapping))
        row = {key: cell[key] for key in plain if key != "task" and not _BOUND.search(key)}
        for rate in filter(row.__contains__, rates):
            if bounds := interval_of(cell, rate):
                row[rate] = f"{cell[rate]:.3f} ({bounds[0]:.3f}-{bounds[1]:.3f})"
        rows.append(row)
    return pd.DataFrame(rows, dtype=object)


def write(table: pd.DataFrame, path: Path) -> None:
    kind = path.suffix.lower()
    if kind not in (".csv", ".parquet"):
        raise LscgError(f"cannot tell the format of {path}: end its name in .csv or .parquet")
    with replacing(path) as draft, draft.open("wb") as file:
        if kind == ".parquet":
            table.to_parquet(file, index=False)
        else:
            # Excel needs the byte-order mark to read UTF-8.
            safe = table.astype(object).map(spreadsheet_cell)
            safe.to_csv(file, index=False, encoding="utf-8-sig", lineterminator="\r\n")


def spreadsheet_cell(value: object) -> object:
    """An apostrophe goes before text that a spreadsheet would run as a formula."""
    if isinstance(value, list | np.ndarray):
        value = json.dumps(list(value), ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], value)
    text = _INNER_FORMULA.sub(r"\1'", text)
    return f"'{text}" if _FORMULA.match(unicodedata.normalize("NFKC", text)) else text


def _on_one_line(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    text = ", ".join(value) if isinstance(value, list | np.ndarray) else str(value)
    text = printable(text[: _WIDEST + 1].replace("\t", " "))
    return text if len(text) <= _WIDEST else text[: _WIDEST - 1] + "\N{HORIZONTAL ELLIPSIS}"
