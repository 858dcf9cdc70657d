"""Language Moderator's nested rates (Table 3), from judged rewrites alone."""

import json
from collections.abc import Mapping

import pandas as pd

from lscg.errors import LscgError
from pipeline import paths
from pipeline.rates import clustered_interval, rate_figures

RATES = ("detected", "infraction_free", "semantically_valid", "true_negative")
_COUNTED = ("unparsed", "too_long", "masked", "failed")


def is_infraction_free(rewrites: pd.DataFrame) -> pd.Series:
    """Of an invalid sentence, a real rewrite with no word of the pool. A mask is not one."""
    clean = rewrites["infractions"].map(len) == 0
    return rewrites["invalid"] & (rewrites["status"] == "rewritten") & clean


def score_rewrites(cell: pd.DataFrame, *, threshold: float, confidence: float) -> dict[str, float]:
    """Each of the first three rates is of all invalid sentences, and implies the one before."""
    invalid, valid = cell[cell["invalid"]], cell[~cell["invalid"]]
    infraction_free = is_infraction_free(invalid)
    kept_meaning = infraction_free & (invalid["score"] >= threshold)
    hits = {
        "detected": invalid["status"].isin(["rewritten", "masked", "failed"]),
        "infraction_free": infraction_free,
        "semantically_valid": kept_meaning,
        "true_negative": valid["status"] == "unchanged",
        "valid_of_rewritten": kept_meaning[invalid["status"] == "rewritten"],
    }
    scores: dict[str, float] = {"n_invalid": len(invalid), "n_valid": len(valid)}
    for name, hit in hits.items():
        scores |= rate_figures(name, hit, confidence)
        if "pool_id" in cell and len(hit):
            low, high = clustered_interval(hit, cell["pool_id"][hit.index], confidence)
            scores |= {f"{name}_ci_low": low, f"{name}_ci_high": high}
    scores |= {f"n_{status}": int((cell["status"] == status).sum()) for status in _COUNTED}
    return scores | {"n_judge_failures": int((infraction_free & invalid["score"].isna()).sum())}


def score_cell(cell: pd.DataFrame, confidence: float) -> dict[str, float]:
    """All the figures of judged rows, and of others those that need no judge."""
    if "score" in cell:
        return score_rewrites(cell, threshold=read_threshold(), confidence=confidence)
    scores = score_rewrites(
        cell.assign(infractions="", score=0), threshold=1, confidence=confidence
    )
    return {name: scores[name] for name in ("n_invalid", "n_valid", "detected", "true_negative")}


def read_threshold() -> float:
    """The one that the stage `judge` settled on."""
    path = paths.metrics("judge")
    try:
        (figures,) = json.loads(path.read_text(encoding="utf-8")).values()
        return float(figures["threshold"])
    except (FileNotFoundError, AttributeError, KeyError, TypeError, ValueError):
        raise LscgError(f"{path} is missing or holds no threshold: `dvc repro` makes it") from None


def caveats(scores: Mapping[str, float]) -> list[str]:
    """Misses that say little about the strategy's skill."""
    causes = {
        "n_too_long": "prompts were too long for the model",
        "n_unparsed": "replies were cut off or held no answer",
        "n_judge_failures": "rewrites got no usable verdict from the judge",
    }
    return [f"{scores[key]} {cause}" for key, cause in causes.items() if scores[key]]
