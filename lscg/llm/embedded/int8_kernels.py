"""Products of rounded inputs and integer weights, on the x86 kernels that ship with torch."""

import warnings
from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor

_ZERO_POINT = 128
# oneDNN picks the weights' layout for this many tokens. Any number works with it.
_USUAL_TOKENS = 16

Product = Callable[[Tensor], Tensor]
"""Takes what `unsigned` gives."""


def unsigned(inputs: Tensor) -> Tensor:
    """Floats from -127 to 127, rounded and shifted into bytes. It overwrites them."""
    # The cast truncates, so the half makes it round. By way of 16 bits it is 3 times as fast.
    return inputs.add_(_ZERO_POINT + 0.5).to(torch.int16).to(torch.uint8)


def product_with(integers: Tensor, scales: Tensor, weight_bits: int) -> Product:
    """Without VNNI, which 7 bits imply, FBGEMM is 3 to 8 times faster on the few rows of a step."""
    return (_fbgemm if weight_bits < 8 and _has_fbgemm() else _onednn)(integers, scales)


@cache
def _has_fbgemm() -> bool:
    """torch means to drop the tensors that it takes, and warns of that at their first use."""
    with warnings.catch_warnings(action="ignore"):
        try:
            _fbgemm(torch.ones(1, 1, dtype=torch.int8), torch.ones(1))(unsigned(torch.ones(1, 1)))
        except (AttributeError, RuntimeError):
            return False
    return True


def _onednn(integers: Tensor, scales: Tensor) -> Product:
    packed = torch.ops.onednn.qlinear_prepack(integers, [_USUAL_TOKENS, integers.shape[1]])
    no_zero_points = torch.zeros(len(integers), dtype=torch.int64)
    # The kernel takes unsigned inputs. This takes their shift out of the product again.
    offsets = -_ZERO_POINT * integers.sum(dim=1, dtype=torch.int32) * scales
    return lambda inputs: torch.ops.onednn.qlinear_pointwise(
        *(inputs, 1.0, 0),
        *(packed, scales, no_zero_points, offsets),
        *(1.0, 0, torch.float32),
        *("none", [], ""),
    )


def _fbgemm(integers: Tensor, scales: Tensor) -> Product:
    no_zero_points = torch.zeros(len(integers), dtype=torch.int64)
    weights = torch._make_per_channel_quantized_tensor(integers, scales.double(), no_zero_points, 0)
    packed = torch.ops.quantized.linear_prepack(weights, None)
    linear = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32
    return lambda inputs: linear(inputs.float().sub_(_ZERO_POINT), 1.0, _ZERO_POINT, packed)
