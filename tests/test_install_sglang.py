import os
import subprocess

import pytest

from tests.support import ROOT

FIT = {"getconf": "glibc 2.36", "nvidia-smi": "580.65.06", "nvcc": "tools, release 13.0, V13.0.88"}


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({}, "Installing SGLang for the gpu"),
        ({"getconf": "glibc 2.9"}, "glibc 2.34 or newer (found: 2.9)"),
        ({"nvidia-smi": "535.104.05"}, "driver 580 or newer, for CUDA 13 (found: 535.104.05)"),
        ({"nvidia-smi": "NVIDIA-SMI has failed"}, "for CUDA 13 (found: none)"),
        ({"nvcc": "tools, release 12.4, V12.4.1"}, "to compile kernels (found: 12.4)"),
    ],
)
def test_a_gpus_prerequisites_are_checked_before_anything_is_installed(tmp_path, changes, said):
    for name, output in (FIT | changes).items():
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{output}'\n")
        (tmp_path / name).chmod(0o755)
    # With `false` for Python, the script ends where it would begin to install.
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "PYTHON": "false"}
    command = [ROOT / "tools/install-sglang", "gpu", tmp_path / "venv"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (said in done.stderr, "Installing" in done.stderr) == (True, not changes)
