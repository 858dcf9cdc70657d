"""The pairs of sentences that a judge is measured on: Swords, or a user's own file."""

import io
from pathlib import Path
from typing import get_args

import pandas as pd

from lscg.errors import LscgError
from lscg.textfile import read_text
from pipeline.data.sources.origin import Archive, is_origin, read_origin
from pipeline.data.sources.swords import Label, LabelledPair, read_swords

_COLUMNS = ["source", "rewrite", "label"]


def read_pairs(path: Path) -> pd.DataFrame:
    pairs = read_swords(Archive(read_origin(path))) if is_origin(path) else _read_tsv(path)
    return pd.DataFrame(pairs, columns=LabelledPair._fields)


def _read_tsv(path: Path) -> list[LabelledPair]:
    labels = {label: label for label in get_args(Label)}
    lines = io.StringIO(read_text(path), newline=None)
    rows = [[cell.strip() for cell in line.split("\t")] for line in lines]
    if rows[:1] != [_COLUMNS]:
        raise LscgError(f"{path} needs the header {', '.join(_COLUMNS)}, separated by tabs")
    pairs = []
    for number, row in enumerate(rows[1:], start=2):
        if not any(row):
            continue
        if len(row) != len(_COLUMNS) or not row[0] or row[2] not in labels:
            raise LscgError(
                f"{path}, line {number}: a source, a rewrite and one of {', '.join(labels)} "
                "are needed, separated by tabs"
            )
        pairs.append(LabelledPair(row[0], row[0], row[1], labels[row[2]]))
    return pairs
