"""Word Checker with no language model, to show what the model and the filter each add."""

from collections.abc import Mapping

import pandas as pd

from lscg.words.spellings import MatchMode
from lscg.words.wordlist import WordList, entries_in


def baseline_verdicts(pools: pd.DataFrame, shortlists: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row for each baseline and sentence. `shortlists` holds each filter's, at this size."""
    verdicts = {
        "always_invalid": [True] * len(pools),
        "exact_match": _string_checker(pools, "exact"),
        "string_checker": _string_checker(pools, "stem"),
    }
    for name, rows in shortlists.items():
        kept = rows.set_index("id")["kept"].loc[pools["id"]]
        verdicts[f"{name}_alone"] = [len(words) > 0 for words in kept]
    rows = pools[["id", "invalid"]].assign(size=len(pools["words"].iloc[0]))
    return pd.concat(rows.assign(strategy=name, verdict=own) for name, own in verdicts.items())


def _string_checker(pools: pd.DataFrame, match: MatchMode) -> list[bool]:
    matcher = WordList(set().union(*pools["words"]), match=match)
    return [
        not entries_in(matcher, row.sentence).isdisjoint(row.words) for row in pools.itertuples()
    ]
