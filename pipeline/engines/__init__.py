"""From a model in params.yaml to its engine."""

from lscg.errors import LscgError
from lscg.llm.address import api_key_for
from lscg.llm.embedded import DECODING_VERSION
from lscg.llm.fields import embedded_variables, settings_suffix
from lscg.llm.http import HttpEngine
from lscg.llm.protocol import Engine
from pipeline import paths, plugins
from pipeline.params import Model


def open_engine(model: Model) -> Engine:
    if file := plugins.files_in(paths.OWN_ENGINES).get(model.engine):
        own: Engine = plugins.load(file, "open_engine")(model)
        return own
    if model.server is not None:
        from pipeline.engines.sglang import SglangEngine

        return SglangEngine(model)
    if model.url is not None:
        return http_engine(model, model.url, api_key_for(model.url, model.api_key_variable))
    # Imported late: torch takes seconds to load, and a server's client does not need it.
    from lscg.llm.embedded.engine import EmbeddedEngine

    return EmbeddedEngine(
        model.name,
        revision=model.revision,
        batch_size=model.concurrency,
        variables=embedded_variables(model.request, model.thinking),
    )


def http_engine(model: Model, url: str, api_key: str | None = None) -> HttpEngine:
    return HttpEngine(
        url,
        model.name,
        api_key=api_key,
        fields=model.request,
        thinking=model.thinking,
        concurrency=model.concurrency,
        timeout_s=model.timeout_s,
        longest_wait_s=model.longest_wait_s,
        attempts=model.attempts,
    )


def identity_of(model: Model) -> str:
    """What the store knows a model by: not its address, nor who started its server."""
    name = model.name + (f"@{model.revision}" if model.revision else "")
    name += f"+{model.label}" if model.label else ""
    name += settings_suffix(model.request, model.thinking)
    if model.engine == "embedded":
        return f"embedded:{name}{_precision_suffix(model)}{_version_suffix(DECODING_VERSION)}"
    if file := plugins.files_in(paths.OWN_ENGINES).get(model.engine):
        version = getattr(plugins.module_of(file), "VERSION", 1)
        return f"{model.engine}:{name}{_version_suffix(version)}"
    return f"http:{name}"


def _version_suffix(version: int) -> str:
    """Replies from before there were versions are those of the first."""
    return "" if version == 1 else f"~{version}"


def _precision_suffix(model: Model) -> str:
    """Rounding changes replies, and depends on the machine. float32 has no suffix."""
    from lscg.llm.embedded.engine import EmbeddedEngine
    from lscg.llm.embedded.precision import Precision

    try:
        precision = EmbeddedEngine(model.name, revision=model.revision).precision
    except LscgError:
        # Its float32 replies can still be scored. The first new call reports the error.
        return ""
    return "" if precision is Precision.FLOAT32 else f"#{precision}"
