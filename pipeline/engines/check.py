"""Finding each language model before anything slow runs."""

import logging
from collections.abc import Sequence

from lscg.errors import LscgError
from pipeline import paths
from pipeline.engines import identity_of, open_engine, sglang_command
from pipeline.params import Model
from pipeline.store.replies import Store, StoredReply

logger = logging.getLogger(__name__)


def context_windows(models: Sequence[Model]) -> dict[str, dict[str, int | None]]:
    if launched := [model for model in models if model.server]:
        try:
            sglang_command.check_flags(launched)
        except sglang_command.NotInstalledError as error:
            for model in launched:
                _stored_instead(model, error)
    return {identity_of(model): {"context_window": _window(model)} for model in models}


def _window(model: Model) -> int | None:
    try:
        if model.server:
            _find_weights(model)
        window = open_engine(model).context_window
    except LscgError as error:
        return _stored_instead(model, error).context_window
    if model.engine != "embedded" and window and model.max_tokens >= window:
        raise LscgError(
            f"max_tokens of {model.name} is {model.max_tokens}, which leaves no room for a prompt "
            f"in the server's context of {window} tokens"
        )
    return window


def _find_weights(model: Model) -> None:
    """A gated model should be refused now, and not when its turn comes in the night."""
    # Imported late: torch takes seconds to load, and a server's client does not need it.
    from transformers import PreTrainedConfig

    from lscg.pretrained import loading

    with loading(model.name):
        PreTrainedConfig.get_config_dict(model.name, revision=model.revision)


def _stored_instead(model: Model, error: LscgError) -> StoredReply:
    """One GPU serves one model at a time, so a model that has had its turn may be away."""
    with Store(paths.STORE, read_only=True) as store:
        last = store.last_call(identity_of(model))
    if last is None:
        raise error
    logger.warning("%s. Going on with the stored replies of %s", error, model.name)
    return last
