"""Attention under the prefix cache's mask, for models whose query heads share keys."""

from typing import Any

from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import sdpa_mask

_NAME = "lscg_grouped"


def use_grouped_attention(model: Any) -> None:
    """Given a mask, transformers would copy the whole cache for each head of a group."""
    if model.config._attn_implementation == "sdpa":
        model.set_attn_implementation(_NAME)


def _grouped(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: Tensor | None,
    scaling: float | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    # transformers leaves out a mask that would be plainly causal.
    is_causal = attention_mask is None and query.shape[2] > 1
    output = functional.scaled_dot_product_attention(
        query, key, value, attention_mask, is_causal=is_causal, scale=scaling, enable_gqa=True
    )
    return output.transpose(1, 2).contiguous(), None


AttentionInterface.register(_NAME, _grouped)
AttentionMaskInterface.register(_NAME, sdpa_mask)
