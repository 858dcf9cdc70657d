"""The threshold that the judge stage settled on."""

import json

from lscg.errors import LscgError
from pipeline import paths


def read_threshold() -> float:
    path = paths.metrics("judge")
    try:
        (figures,) = json.loads(path.read_text(encoding="utf-8")).values()
        return float(figures["threshold"])
    except (FileNotFoundError, AttributeError, KeyError, TypeError, ValueError):
        raise LscgError(f"{path} is missing or holds no threshold: `dvc repro` makes it") from None
