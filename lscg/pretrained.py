"""What every pretrained model here shares: the device, the precision, and loading by name."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from lscg.errors import LscgError, first_line


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def scoring_dtype() -> str:
    """For models that only score. Without native support, a CPU is slower at half precision."""
    half = best_device().type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    return "bfloat16" if half else "float32"


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Report a model that can't be found, fetched or read under the name that the user gave."""
    try:
        yield
    # The hub client, safetensors and each architecture raise their own unrelated types.
    except Exception as error:
        raise LscgError(f"cannot load the model {name!r}: {first_line(error)}") from error
