"""Finding each language model before anything slow runs."""

import logging
from collections.abc import Sequence

from lscg.errors import LscgError
from pipeline import paths
from pipeline.engines import identity_of, open_engine
from pipeline.params import Model
from pipeline.store import Store, StoredReply

logger = logging.getLogger(__name__)


def context_windows(models: Sequence[Model]) -> dict[str, dict[str, int | None]]:
    return {identity_of(model): {"context_window": _window(model)} for model in models}


def _window(model: Model) -> int | None:
    try:
        window = open_engine(model).context_window
    except LscgError as error:
        # One GPU serves one model at a time, so a model that has had its turn may be away.
        if (last := _last_call(model)) is None:
            raise
        logger.warning("%s. Going on with the stored replies of %s", error, model.name)
        return last.context_window
    if model.engine == "http" and window and model.max_tokens >= window:
        raise LscgError(
            f"max_tokens of {model.name} is {model.max_tokens}, which leaves no room for a prompt "
            f"in the server's context of {window} tokens"
        )
    return window


def _last_call(model: Model) -> StoredReply | None:
    if not paths.STORE.exists():
        return None
    with Store(paths.STORE) as store:
        return store.last_call(identity_of(model))
