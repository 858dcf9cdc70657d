"""The experiment: data, parameters, the reply store and scoring. Only `api` is public."""

import os

from pipeline.workspace import warn_of_another_library

__all__: list[str] = []

# Here, because these libraries read their settings when they are first imported.
os.environ.update(
    DO_NOT_TRACK="1",
    DVC_NO_ANALYTICS="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY="false",
)
os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
# A cluster's proxy can't reach the servers that a run starts on this machine.
_unproxied = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
if _unproxied != "*" and "127.0.0.1" not in _unproxied.split(","):
    os.environ["no_proxy"] = f"{_unproxied},127.0.0.1".lstrip(",")

warn_of_another_library()
