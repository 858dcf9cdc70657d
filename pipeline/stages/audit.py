"""Count the data, and stop on a leaked sentence or a wrong label."""

import pandas as pd

from lscg.errors import LscgError
from pipeline import paths, schemas
from pipeline.data.audit import count_leaks, count_mislabelled, share_of_sets_seen
from pipeline.params import Params
from pipeline.tables import read_table, write_json


def main(params: Params) -> None:
    commonnet = read_table(paths.COMMONNET, schemas.COMMONNET)
    files = [paths.pool(size) for size in params.pools.sizes]
    files += [paths.pool(size, shared=True) for size in params.pools.shared_sizes]
    pools = pd.concat(read_table(file, schemas.POOL) for file in files)
    test_sentences = pools.drop_duplicates("id")["sentence"]
    leaks, mislabelled = count_leaks(test_sentences, commonnet["text"]), count_mislabelled(pools)
    metrics = {
        "corpus": read_table(paths.SENTENCES, schemas.SENTENCES)["corpus"].iloc[0],
        "commonnet_rows": len(commonnet),
        "wordnet_rows": int((commonnet["source"] == "definition").sum()),
        "test_sentences": len(test_sentences),
        "leaked_test_sentences": leaks,
        "mislabelled_pools": mislabelled,
        "test_concept_sets_seen": share_of_sets_seen(
            read_table(paths.HOLDOUT, schemas.HOLDOUT)["concepts"],
            commonnet[commonnet["part"] == "train"]["words"],
        ),
    }
    write_json(metrics, paths.metrics("data"))
    if leaks:
        raise LscgError(f"{leaks} test sentences are also in {paths.COMMONNET}")
    if mislabelled and params.pools.checked:
        raise LscgError(f"{mislabelled} pools disagree with the stem-or-lemma rule")
