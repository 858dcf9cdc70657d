"""Attention under the prefix cache's mask, for models whose query heads share keys."""

from functools import lru_cache
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import sdpa_mask

_NAME = "lscg_grouped"
# Copying out one token's key and value takes about as long as attending to this many in place.
_COPY_COST = 6


class _Split(NamedTuple):
    """A mask's slots: those that many queries see, and for each query the rest of its own."""

    shared: Tensor
    own: Tensor
    mask: Tensor
    """Over a query's `shared` and then its `own`, which are padded to one length."""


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
    if attention_mask is not None and (split := _split_of(attention_mask)):
        return _apart(query * (scaling or query.shape[3] ** -0.5), key, value, split), None
    # transformers leaves out a mask that would be plainly causal.
    is_causal = attention_mask is None and query.shape[2] > 1
    output = functional.scaled_dot_product_attention(
        query, key, value, attention_mask, is_causal=is_causal, scale=scaling, enable_gqa=True
    )
    return output.transpose(1, 2).contiguous(), None


# Every layer of a pass gets the same mask, and a tensor hashes by its identity.
@lru_cache(maxsize=1)
def _split_of(mask: Tensor) -> _Split | None:
    """None unless it pays, as it does in a batch's decoding, where each query sees few slots."""
    if len(mask) > 1 or not mask.is_floating_point():
        return None
    rows = mask[0, 0]
    visible = rows == 0
    is_shared = visible.sum(dim=0) * _COPY_COST > len(rows)
    is_own = visible & ~is_shared
    longest = int(is_own.sum(dim=1).max())
    if not 0 < longest * _COPY_COST < int((~is_shared).sum()):
        return None
    shared = is_shared.nonzero()[:, 0]
    present, own = (part[:, :longest] for part in is_own.sort(dim=1, descending=True, stable=True))
    return _Split(shared, own, torch.cat([rows[:, shared], present.to(rows.dtype).log()], dim=1))


def _apart(query: Tensor, key: Tensor, value: Tensor, split: _Split) -> Tensor:
    """One softmax over both kinds of slot. Queries are laid out by key head, token and group."""
    count, longest = split.own.shape
    queries = query[0].unflatten(0, (key.shape[1], -1)).transpose(1, 2).contiguous()
    scores = (queries.flatten(1, 2) @ _picked(key, split.shared).mT).unflatten(1, (count, -1))
    scores = torch.cat([scores, (_picked(key, split.own) @ queries.mT).mT], dim=3)
    weights = scores.add_(split.mask[:, None]).softmax(dim=3)
    to_shared, to_own = weights.split([len(split.shared), longest], dim=3)
    output: Tensor = to_own @ _picked(value, split.own)
    output += (to_shared.flatten(1, 2) @ _picked(value, split.shared)).view_as(output)
    return output.transpose(0, 1).reshape(1, count, -1, output.shape[3])


def _picked(states: Tensor, slots: Tensor) -> Tensor:
    """A head at a time, since only a contiguous matrix has its rows copied quickly."""
    _, heads, _, size = states.shape
    picked = states.new_empty(heads, slots.numel(), size)
    for head, rows in zip(states[0], picked, strict=True):
        torch.index_select(head, 0, slots.flatten(), out=rows)
    return picked.view(heads, *slots.shape, size)


AttentionInterface.register(_NAME, _grouped)
AttentionMaskInterface.register(_NAME, sdpa_mask)
