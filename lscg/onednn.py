"""float32 linear layers on oneDNN. torch's default, MKL, is up to 4 times slower on AMD CPUs."""

import torch
from torch import Tensor, nn


class _Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = torch.ops.mkldnn._linear_pointwise(
            inputs, self.weight, self.bias, "none", [], ""
        )
        return outputs


def has_onednn() -> bool:
    return torch.backends.mkldnn.is_available() and bool(torch.cpu.get_capabilities().get("avx2"))


def use_onednn(model: nn.Module) -> None:
    """For inference only. The weights stay where they are, since some models read them."""
    for layer in model.modules() if has_onednn() else ():
        if type(layer) is nn.Linear and layer.weight.is_cpu and layer.weight.dtype == torch.float32:
            layer.__class__ = _Linear
