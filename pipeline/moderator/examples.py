"""Print rewrites by `verified`, drawn at random, as a Markdown table."""

import re

import pandas as pd

from lscg.errors import LscgError
from lscg.seeding import stable_hash
from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.moderator.schemas import JUDGED
from pipeline.moderator.scoring import is_infraction_free, read_threshold
from pipeline.params import Params
from pipeline.tables import read_table

_DRAWN = 20
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$]")


def examples_table(cell: pd.DataFrame, pools: pd.DataFrame, threshold: float, seed: int) -> str:
    """Drawn from every invalid sentence, whatever became of it."""
    invalid = cell[cell["invalid"]].merge(pools[["id", "binding"]], on="id")
    invalid = invalid.assign(judged=is_infraction_free(invalid))
    lines = ["| Sentence | Forbidden | Rewrite | Judge |", "| --- | --- | --- | --- |"]
    for row in sorted(invalid.itertuples(), key=lambda row: stable_hash(seed, row.id))[:_DRAWN]:
        if not row.judged:
            verdict = "miss: " + ("infraction" if row.status == "rewritten" else row.status)
        elif pd.isna(row.score):
            verdict = "miss: no verdict"
        else:
            verdict = f"{'pass' if row.score >= threshold else 'miss'}: {row.score:.3f}"
        cells = (row.source, ", ".join(row.binding), row.text, verdict)
        lines.append(f"| {' | '.join(map(_as_text, cells))} |")
    return "\n".join(lines)


def _as_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def main(params: Params) -> None:
    verified = read_table(paths.JUDGED, JUDGED).query("strategy == 'verified'")
    if verified.empty:
        raise LscgError("the last run had no `verified` among moderator.strategies")
    verified = verified.drop_duplicates(["model", "size", "id"])  # the first seed
    size = verified["size"].max()
    pools, threshold = read_table(paths.pool(size), schemas.POOL), read_threshold()
    for model, cell in verified[verified["size"] == size].groupby("model", sort=False):
        print(f"{model}, {size} words, threshold {threshold}\n")
        print(examples_table(cell, pools, threshold, params.moderator.seed), end="\n\n")


if __name__ == "__main__":
    run_command(main)
