"""LiteLLM's real proxy, in an environment of its own, before a chat server."""

import json
import os
import secrets
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from lscg.errors import LscgError
from pipeline.servers.processes import free_port, started_server

MODEL = "loopback"
KEY = f"sk-{secrets.token_hex(32)}"

_ROOT = Path(__file__).parent.parent
_FOLDER = _ROOT / ".venv-litellm"
# It would otherwise download each of these.
_KEPT_LOCAL = "ANTHROPIC_BETA_HEADERS AUTOROUTER_PRESETS BLOG_POSTS MODEL_COST_MAP POLICY_TEMPLATES"


@contextmanager
def litellm_proxy(upstream: str, guardrail: Mapping[str, object] | None) -> Iterator[str]:
    """Yields its address. The first call installs it."""
    install = [_ROOT / "tools/install-litellm", _FOLDER]
    if subprocess.run(install, env=os.environ | {"PYTHON": sys.executable}).returncode:
        raise LscgError("LiteLLM could not be installed")
    model = {"model": f"openai/{MODEL}", "api_base": f"{upstream}/v1", "api_key": "none"}
    guardrails = [{"guardrail_name": "words", "litellm_params": guardrail}] if guardrail else []
    settings = {
        "model_list": [{"model_name": MODEL, "litellm_params": model}],
        "guardrails": guardrails,
        "general_settings": {"master_key": KEY},
    }
    (file := _FOLDER / "config.yaml").write_text(json.dumps(settings), encoding="utf-8")
    url = f"http://127.0.0.1:{(port := free_port())}"
    command = [f"{_FOLDER}/bin/litellm", f"--config={file}", "--host=127.0.0.1", f"--port={port}"]
    env = os.environ | {f"LITELLM_LOCAL_{name}": "True" for name in _KEPT_LOCAL.split()}
    ready, log = f"{url}/health/liveliness", _FOLDER / "server.log"
    with started_server("LiteLLM", command, ready_url=ready, timeout_s=300, log=log, env=env):
        yield url
