"""Check each rewrite against its whole pool, and have the judge compare the clean ones."""

import numpy as np
import pandas as pd

from lscg.words.wordlist import WordList
from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.judge.choice import open_judge
from pipeline.moderator.scoring import is_infraction_free
from pipeline.params import Params
from pipeline.store import Store
from pipeline.tables import read_table, write_table


def main(params: Params) -> None:
    rewrites = read_table(paths.REWRITES, schemas.REWRITES)
    rewrites = rewrites.assign(infractions=_infractions(rewrites), score=np.nan, reason="")
    clean = rewrites[is_infraction_free(rewrites)]
    with Store(paths.STORE) as store:
        judge = open_judge(params.judge, store)
        verdicts = judge(list(zip(clean["source"], clean["text"], strict=True)))
    for row, verdict in zip(clean.index, verdicts, strict=True):
        rewrites.loc[row, "score"] = np.nan if verdict.score is None else verdict.score
        rewrites.loc[row, "reason"] = verdict.reason
    write_table(rewrites, paths.JUDGED, schemas.JUDGED)


def _infractions(rewrites: pd.DataFrame) -> list[list[str]]:
    pools = {
        size: read_table(paths.pool(size), schemas.POOL).set_index("id")["words"]
        for size in rewrites["size"].unique()
    }
    found = (
        WordList(pools[row.size][row.id], match="stem").find(row.text)
        for row in rewrites.itertuples()
    )
    return [sorted({match.entry for match in matches}) for matches in found]


if __name__ == "__main__":
    run_command(main)
