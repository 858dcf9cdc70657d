"""Late interaction, as the stage `late` trained it."""

from collections.abc import Sequence

from lscg.focus.checkpoint import load_late
from lscg.focus.late import Late
from pipeline import paths
from pipeline.filters.embeddings import StoredEncoder


def open_filter(constraints: Sequence[str]) -> Late:
    return Late(StoredEncoder(paths.WORD_EMBEDDINGS), load_late(paths.LATE), constraints)
