"""The real SGLang server and router, on the CPU."""

import subprocess
import sys
from contextlib import contextmanager

from huggingface_hub import snapshot_download

from pipeline.servers.processes import free_port, started_server
from tests.support import ROOT

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
VENV = ROOT / ".venv-sglang"


def model_folder():
    """SGLang's own hub client lists a commit's files, which not every mirror of the hub can do."""
    return snapshot_download(MODEL, allow_patterns=["*.json", "*.txt", "*.safetensors"])


@contextmanager
def worker(log):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [ROOT / "tools/sglang-cpu/serve", VENV, str(port), model_folder()]
    command += ["--served-model-name", MODEL]
    with started_server("SGLang", command, ready_url=f"{url}/ready", timeout_s=900, log=log) as own:
        yield url, own


@contextmanager
def router(workers, log):
    """As docs/models.md starts it."""
    python = ROOT / ".venv-router/bin/python"
    subprocess.run([sys.executable, "-m", "venv", ROOT / ".venv-router"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "sglang-router==0.3.2"], check=True)
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [python, "-m", "sglang_router.launch_router", "--worker-urls", *workers]
    command += ["--host", "127.0.0.1", "--port", str(port)]
    command += ["--prometheus-host", "127.0.0.1", "--prometheus-port", str(free_port())]
    with started_server("router", command, ready_url=f"{url}/readiness", timeout_s=300, log=log):
        yield url
