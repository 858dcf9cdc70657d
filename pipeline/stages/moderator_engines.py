"""Find each of Language Moderator's models, and record its context window."""

import transformers

from lscg.errors import LscgError
from lscg.pretrained import load
from lscg.rewrite import chooser
from pipeline import paths
from pipeline.engines.check import context_windows
from pipeline.params import Params
from pipeline.tables import write_json


def _check_chooser(*judges: str | None) -> None:
    for name in chooser.MODELS:
        if name in judges:
            raise LscgError(f"{name} chooses the rewrites of `verified`, so it can't judge them")
    for name in chooser.MODELS:
        load(transformers.AutoConfig, name)


def main(params: Params) -> None:
    if "verified" in params.moderator.strategies:
        _check_chooser(params.judge.model, params.judge.fluency_model)
    write_json(context_windows(params.moderator.models), paths.MODERATOR_ENGINES)
