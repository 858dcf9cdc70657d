"""Prefect flows. Every module is internal."""

import os

# Imported for its effect: it turns telemetry off, which must happen before Prefect loads.
import pipeline  # noqa: F401

__all__: list[str] = []

# Without PREFECT_API_URL a flow starts a temporary server, whose files stay in the workspace.
os.environ.setdefault("PREFECT_HOME", os.path.abspath(".prefect"))
os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_ENABLED", "true")
# The default of 20 seconds is too short for a small machine.
os.environ.setdefault("PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS", "180")
if "PREFECT_API_URL" not in os.environ:
    # Ctrl-C stops a temporary server too, and retrying that would hold up the exit for a minute.
    os.environ.setdefault("PREFECT_CLIENT_MAX_RETRIES", "1")
os.environ.setdefault("PREFECT_LOGGING_LEVEL", "WARNING")
