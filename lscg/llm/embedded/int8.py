"""Linear layers in 8-bit integers, for x86 CPUs."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import cast

import torch
from torch import Tensor, nn

from lscg.llm.embedded.int8_kernels import product_with, unsigned

_BLOCK = 64
_TINY = 1e-20
# Weights are converted a few rows at a time, which stay in the CPU's cache.
_ROWS_AT_ONCE = 128


class Int8Linear(nn.Module):
    """Rounds weights with a scale per row, and inputs with a scale per token.

    A few channels of a language model are far larger than the rest, which a shared scale would
    round to nothing. Both sides are first turned by the same rotation, which leaves their product
    as it was and spreads each outlier over a block of channels. It needs no calibration data.
    """

    def __init__(
        self, linear: nn.Linear, weight_bits: int, rounder: "InputRounder | None" = None
    ) -> None:
        super().__init__()
        self._rounder = rounder or InputRounder()
        rows, columns = linear.weight.shape
        integers = torch.empty(rows, columns, dtype=torch.int8)
        row_scales = torch.empty(rows)
        for start in range(0, rows, _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            scaled, scales = _rotated_and_scaled(linear.weight.data[part].float(), weight_bits)
            integers[part] = scaled.round_()
            row_scales[part] = scales[:, 0]
        self._product = product_with(integers, row_scales, weight_bits)
        self._bias = None if linear.bias is None else linear.bias.data.float()

    def forward(self, inputs: Tensor) -> Tensor:
        integers, scales = self._rounder.rounded(inputs)
        outputs = self._product(integers).mul_(scales)
        if self._bias is not None:
            outputs.add_(self._bias)
        return outputs.view(*inputs.shape[:-1], -1)


class InputRounder:
    """Remembers its last input, since the layers for queries, keys and values all get the same."""

    def __init__(self) -> None:
        self._last: tuple[Tensor, tuple[Tensor, Tensor]] | None = None

    def rounded(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """The rotated inputs as unsigned bytes, and each token's scale."""
        if (last := self._last) is None or last[0] is not inputs:
            scaled, scales = _rotated_and_scaled(inputs.reshape(-1, inputs.shape[-1]), 8)
            last = self._last = inputs, (unsigned(scaled), scales)
        return last[1]


def quantise(model: nn.Module, weight_bits: int) -> None:
    """Replace the model's linear layers, and turn the rest to float32."""
    linears = [name for name, module in model.named_modules() if type(module) is nn.Linear]
    rounder = InputRounder()

    def replace(name: str) -> None:
        linear = cast(nn.Linear, model.get_submodule(name))
        model.set_submodule(name, Int8Linear(linear, weight_bits, rounder))

    # A layer to each thread. Threads that shared every small step would wait for each other,
    # which takes many times as long when another program has one of the cores.
    threads = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            list(pool.map(replace, linears))
    finally:
        torch.set_num_threads(threads)
    model.float()


def sums_are_exact(weight_bits: int) -> bool:
    """Try the largest products on the kernel that runs here, which no CPU flag tells."""
    # Once rotated, every one of these values fills its range.
    largest = _hadamard(_BLOCK).sum(dim=0).repeat(_BLOCK, 4)
    linear = nn.Linear(largest.shape[1], _BLOCK, bias=False, device="meta")
    linear.weight = nn.Parameter(largest)
    return torch.allclose(Int8Linear(linear, weight_bits)(largest), largest @ largest.T, rtol=0.01)


def _rotated_and_scaled(rows: Tensor, bits: int) -> tuple[Tensor, Tensor]:
    """The rotated rows, filling the range of a signed integer, and the scales that undo that."""
    block = math.gcd(rows.shape[1], _BLOCK)
    rotated = (rows.reshape(-1, block) @ _hadamard(block)).view(rows.shape)
    # Not `abs`, which would fill another matrix.
    largest = rotated.amax(dim=1, keepdim=True).maximum(-rotated.amin(dim=1, keepdim=True))
    scales = largest.clamp_(min=_TINY).div_(2 ** (bits - 1) - 1)
    return rotated.div_(scales), scales


@cache
def _hadamard(size: int) -> Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / math.sqrt(2), _hadamard(size // 2))
