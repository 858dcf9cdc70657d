"""Prefect flows. Every module is internal."""

import os

# Importing it also turns telemetry off, which must happen before Prefect loads.
from pipeline import paths

__all__: list[str] = []

# The servers that lscg starts keep their files in the workspace.
os.environ.setdefault("PREFECT_HOME", os.path.abspath(paths.HOME / ".prefect"))
os.environ.setdefault("PREFECT_LOGGING_LEVEL", "WARNING")
os.environ.setdefault("PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT", "false")
