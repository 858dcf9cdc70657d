"""What it costs to build "valid" pools without checking them against their sentence."""

from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.params import Params
from pipeline.pools import build_pools
from pipeline.rates import interval
from pipeline.tables import read_table, write_json


def main(params: Params) -> None:
    pools = build_pools(
        read_table(paths.HOLDOUT, schemas.HOLDOUT),
        list(read_table(paths.VOCABULARY, schemas.VOCABULARY)["word"]),
        extra_words=list(read_table(paths.LEMMAS, schemas.LEMMAS)["word"]),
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


if __name__ == "__main__":
    run_command(main)
