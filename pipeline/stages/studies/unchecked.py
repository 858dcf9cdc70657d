"""What it costs to build "valid" pools without checking them against their sentence."""

from pipeline import paths, schemas
from pipeline.data.pools import build_pools
from pipeline.params import Params
from pipeline.rates import interval
from pipeline.tables import read_table, read_words, write_json


def main(params: Params) -> None:
    pools = build_pools(
        read_table(paths.HOLDOUT, schemas.HOLDOUT),
        read_words(paths.VOCABULARY),
        extra_words=read_words(paths.LEMMAS),
        sizes=params.pools.sizes,
        checked=False,
        seed=params.pools.seed,
    )
    metrics = {}
    for size, table in pools.items():
        has_match = table["binding"].map(bool)
        valid = has_match[~table["invalid"]]
        low, high = interval(int(valid.sum()), len(valid), params.score.confidence)
        metrics[f"f{size}"] = {
            "n_valid": len(valid),
            "valid_with_match": float(valid.mean()),
            "ci_low": low,
            "ci_high": high,
            "perfect_checker_accuracy": float((has_match == table["invalid"]).mean()),
        }
    write_json(metrics, paths.metrics("unchecked"))
