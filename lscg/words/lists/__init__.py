"""Reading word lists as people keep them. docs/check.md describes the formats."""

from lscg.reading.source import ListWarning
from lscg.words.lists._formats import read_entries

__all__ = ["ListWarning", "read_entries"]
