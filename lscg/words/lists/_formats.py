"""Choosing a reader from a file's name and contents."""

import warnings
from pathlib import Path

from lscg.errors import LscgError
from lscg.textfile import read_text
from lscg.words.entry import Entry
from lscg.words.lists._collector import Collector, ListWarning
from lscg.words.lists._delimited import read_delimited
from lscg.words.lists._plain import read_plain


def read_entries(path: Path, *, column: str | None = None) -> list[Entry]:
    out = Collector(str(path))
    lines = read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if path.suffix.lower() in (".csv", ".tsv"):
        read_delimited(lines, column, out)
    else:
        read_plain(lines, out)
    for report in out.reports:
        warnings.warn(ListWarning(report), stacklevel=2)
    if not out.entries:
        raise LscgError(f"{path} has no entries")
    return out.entries
