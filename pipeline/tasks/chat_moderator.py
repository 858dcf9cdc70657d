"""Table 3 for the study of chat models: Language Moderator on shared pools."""

from dataclasses import replace

from pipeline import paths
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.tasks.grid import Grid
from pipeline.tasks.language_moderator import grid_with


def grid(params: Params) -> Grid:
    study = required(params.chat_models, "chat_models")
    changes = {**dict(study.moderator), "pools": "shared", "seed": study.seed}
    return replace(
        grid_with(params.moderator.model_copy(update=changes), params),
        name="chat-moderator",
        table=paths.CHAT_REWRITES,
        metrics=paths.metrics("chat_moderator"),
    )
