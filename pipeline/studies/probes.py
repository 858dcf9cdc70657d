"""Table 5's probes: definitions that are kept out of training."""

import pandas as pd

from lscg.errors import LscgError
from lscg.seeding import stable_hash
from lscg.words.normalise import sentence_key


def hold_out_probes(
    definitions: pd.DataFrame, hypernyms: pd.DataFrame, *, words: int, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The probes of some words, and the definitions that are left to train on.

    A probe's word loses all its definitions, and its text is dropped under any other word too.
    """
    main = definitions.sort_values("rank", kind="stable").drop_duplicates("word")
    if words >= len(main):
        raise LscgError(f"studies.probes.words is {words}, but only {len(main)} words are defined")
    chosen = sorted(main["word"], key=lambda word: stable_hash(seed, "probe", word))[:words]
    both = pd.concat([main.assign(kind="specific"), hypernyms.assign(kind="generic")])
    probes = both[both["word"].isin(chosen)][["kind", "word", "text"]].reset_index(drop=True)
    same_text = definitions["text"].map(sentence_key).isin(probes["text"].map(sentence_key))
    return probes, definitions[~(same_text | definitions["word"].isin(chosen))]
