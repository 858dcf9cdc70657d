"""llama.cpp's real server, with a Hugging Face model converted to Q8_0."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import snapshot_download

from lscg.atomic_write import replacing
from lscg.errors import LscgError
from pipeline.servers.processes import free_port, started_server

_ROOT = Path(__file__).parent.parent
_FOLDER = _ROOT / ".venv-llama"


def gguf_of(model: str) -> Path:
    """The first call installs llama.cpp and converts the model."""
    _run([_ROOT / "tools/install-llama-cpp", _FOLDER], PYTHON=sys.executable)
    if not (file := _FOLDER / f"{model.replace('/', '--')}.gguf").exists():
        folder = snapshot_download(model, allow_patterns=["*.json", "*.txt", "*.safetensors"])
        convert: list[str | Path] = [sys.executable, _FOLDER / "bin/convert_hf_to_gguf.py", folder]
        with replacing(file) as draft:
            _run([*convert, "--outtype=q8_0", f"--outfile={draft}"], PYTHONPATH=f"{_FOLDER}/python")
    return file


@contextmanager
def llama_server(model: str, *flags: str) -> Iterator[str]:
    """Yields its address."""
    url = f"http://127.0.0.1:{(port := free_port())}"
    command = [f"{_FOLDER}/bin/llama-server", "--model", str(gguf_of(model)), "--alias", model]
    command += ["--host", "127.0.0.1", "--port", str(port), "--threads", str(os.cpu_count())]
    command += ["--ctx-size", "8192", *flags]
    log = _FOLDER / "server.log"
    with started_server("llama.cpp", command, ready_url=f"{url}/health", timeout_s=300, log=log):
        yield url


def _run(command: list[str | Path], **variables: str) -> None:
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode:
        raise LscgError(f"llama.cpp's set-up failed:\n{done.stderr[-2000:]}")
