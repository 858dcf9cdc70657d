"""Checking each rewrite against its whole pool, and having the judge compare the clean ones."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from lscg.words.wordlist import WordList
from pipeline import paths, schemas
from pipeline.judge.metric import Pair, Verdict
from pipeline.moderator.scoring import is_infraction_free
from pipeline.tables import read_table


def judge_rewrites(
    rewrites: pd.DataFrame, judge: Callable[[Sequence[Pair]], list[Verdict]]
) -> pd.DataFrame:
    rewrites = rewrites.assign(infractions=_infractions(rewrites), score=np.nan, reason="")
    clean = rewrites[is_infraction_free(rewrites)]
    verdicts = judge(list(zip(clean["source"], clean["text"], strict=True)))
    for row, verdict in zip(clean.index, verdicts, strict=True):
        rewrites.loc[row, "score"] = np.nan if verdict.score is None else verdict.score
        rewrites.loc[row, "reason"] = verdict.reason
    return rewrites


def _infractions(rewrites: pd.DataFrame) -> list[list[str]]:
    shared = "pool_id" in rewrites
    pools = {
        size: read_table(paths.pool(size, shared=shared), schemas.POOL).set_index("id")["words"]
        for size in rewrites["size"].unique()
    }
    found = (
        WordList(pools[row.size][row.id], match="stem").find(row.text)
        for row in rewrites.itertuples()
    )
    return [sorted({match.entry for match in matches}) for matches in found]
