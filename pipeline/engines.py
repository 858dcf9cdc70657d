"""From a model in params.yaml to its engine."""

import os

from lscg.errors import LscgError
from lscg.llm.http import HttpEngine
from lscg.llm.protocol import Engine
from pipeline.params import Model

API_KEY_VARIABLE = "LSCG_API_KEY"


def open_engine(model: Model) -> Engine:
    if model.url is not None:
        return HttpEngine(
            model.url,
            model.name,
            api_key=os.environ.get(API_KEY_VARIABLE),
            concurrency=model.concurrency,
            timeout_s=model.timeout_s,
        )
    # Imported late: torch takes seconds to load, and a server's client does not need it.
    from lscg.llm.embedded import EmbeddedEngine

    return EmbeddedEngine(model.name, revision=model.revision, batch_size=model.concurrency)


def identity_of(model: Model) -> str:
    """What the store knows a model by. Not its address, which may change between runs."""
    name = f"{model.engine}:{model.name}" + (f"@{model.revision}" if model.revision else "")
    return name + (_precision_suffix(model) if model.engine == "embedded" else "")


def _precision_suffix(model: Model) -> str:
    """Rounding changes replies, and depends on the machine. float32 has no suffix."""
    from lscg.llm.embedded import EmbeddedEngine
    from lscg.llm.precision import Precision

    try:
        precision = EmbeddedEngine(model.name, revision=model.revision).precision
    except LscgError:
        # Its float32 replies can still be scored. The first new call reports the error.
        return ""
    return "" if precision is Precision.FLOAT32 else f"#{precision}"
