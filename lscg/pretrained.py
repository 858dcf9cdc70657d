"""What every pretrained model here shares: its device, its arithmetic, and loading by name."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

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


def load(auto_class: Any, name: str, **options: Any) -> Any:
    """A model's weights, configuration or tokeniser, by one of transformers' `Auto` classes."""
    with loading(name):
        return auto_class.from_pretrained(name, **options)


class _OneDnnLinear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return onednn_linear(inputs, self.weight, self.bias)


def onednn_linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    outputs: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
    return outputs


def has_onednn() -> bool:
    """The kernels are private to torch, so a build or a release may lack them."""
    return (
        torch.backends.mkldnn.is_available()
        and bool(torch.cpu.get_capabilities().get("avx2"))
        and hasattr(torch.ops.mkldnn, "_linear_pointwise")
        and hasattr(torch.ops.onednn, "qlinear_pointwise")
    )


def use_onednn(model: nn.Module) -> None:
    """Run float32 linear layers on oneDNN: torch's default is up to 4 times slower on AMD CPUs.

    For inference only. The weights stay where they are, since some models read them.
    """
    for layer in model.modules() if has_onednn() else ():
        if type(layer) is nn.Linear and layer.weight.is_cpu and layer.weight.dtype == torch.float32:
            layer.__class__ = _OneDnnLinear
