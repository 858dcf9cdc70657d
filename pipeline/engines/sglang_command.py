"""The commands that start SGLang, which has an environment of its own."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from lscg.errors import LscgError
from pipeline import paths
from pipeline.params import Model

_TOOLS = Path("tools")


def serve_command(model: Model, port: int) -> list[str]:
    venv = _environment()
    if (venv / ".installed").read_text().strip() == "gpu":
        return [str(venv / "bin/sglang"), "serve", *serve_flags(model, port)]
    script = ["bash", str(_TOOLS / "sglang-cpu/serve"), str(venv), str(port), model.name]
    return [*script, *serve_flags(model, port)]


def serve_flags(model: Model, port: int) -> list[str]:
    assert model.server is not None
    values = {
        "model-path": model.name,
        "revision": model.revision,
        "host": "127.0.0.1",
        "port": port,
        "tp-size": model.server.tp_size,
        "dp-size": model.server.dp_size,
        "context-length": model.server.context_length,
        "reasoning-parser": model.server.reasoning_parser,
    }
    given = [text for flag, value in values.items() if value for text in (f"--{flag}", str(value))]
    return [*given, "--enable-cache-report", *model.server.flags]


def process_environment() -> dict[str, str]:
    """Without our keys, which SGLang might log. It compiles kernels with its own ninja."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("LSCG_")}
    path = f"{_environment() / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
    return variables | {"PATH": path}


def check_flags(models: Sequence[Model]) -> None:
    """Have SGLang's own parser read each model's flags. It needs no GPU and no weights."""
    checked = subprocess.run(
        [_environment() / "bin/python", _TOOLS / "check_sglang_flags.py"],
        input=json.dumps({model.name: serve_flags(model, 30000) for model in models}),
        env=process_environment(),
        capture_output=True,
        text=True,
    )
    if checked.returncode:
        last_line = (checked.stderr.strip() or "it gave no reason").splitlines()[-1]
        raise LscgError(f"SGLang refuses to start: {last_line}")


class NotInstalledError(LscgError):
    pass


def _environment() -> Path:
    venv = Path(os.environ.get("LSCG_SGLANG_ENV") or paths.HOME / ".venv-sglang").absolute()
    if not (venv / ".installed").exists():
        raise NotInstalledError(
            f"SGLang is not installed in {venv}: run `make sglang`, or `tools/install-sglang`"
        )
    return venv
