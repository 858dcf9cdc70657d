"""Attention under the prefix cache's mask, for models whose query heads share keys."""

from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.masking_utils import sdpa_mask

from lscg.pretrained import has_onednn, onednn_linear

_NAME = "lscg_grouped"
# Copying out one token's key and value takes about as long as attending to this many in place.
_COPY_COST = 6
# A shared prefix of this length is worth a product of its own.
_LONG_PREFIX_SLOTS = 256


class _Split(NamedTuple):
    """Some queries' slots: those that many of them see, and for each the rest of its own."""

    queries: slice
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
    if attention_mask is not None and (splits := _splits_of(attention_mask)):
        scaled = query * (scaling or query.shape[3] ** -0.5)
        return torch.cat([_apart(scaled, key, value, split) for split in splits], dim=1), None
    # transformers leaves out a mask that would be plainly causal.
    is_causal = attention_mask is None and query.shape[2] > 1
    output = functional.scaled_dot_product_attention(
        query, key, value, attention_mask, is_causal=is_causal, scale=scaling, enable_gqa=True
    )
    return output.transpose(1, 2).contiguous(), None


# Every layer of a pass gets the same mask, and a tensor hashes by its identity.
@lru_cache(maxsize=1)
def _splits_of(mask: Tensor) -> list[_Split]:
    """Empty unless they pay, as they do in a batch's decoding, where each query sees few slots."""
    if len(mask) > 1 or not mask.is_floating_point():
        return []
    rows = mask[0, 0]
    splits = [_split(rows, queries) for queries in _neighbours(rows == 0)]
    cost = sum(
        _cost(len(split.own), len(split.shared)) + split.own.numel() * _COPY_COST
        for split in splits
    )
    return splits if cost < _cost(*rows.shape) else []


def _cost(queries: int, slots: int) -> int:
    """Fetching a slot from memory costs about as much as copying it."""
    return (queries + _COPY_COST) * slots


def _neighbours(visible: Tensor) -> list[slice]:
    """Runs of queries that continue the same long prompt."""
    common = visible[:, visible.sum(dim=0) > 1]
    differ = (common[1:] != common[:-1]).sum(dim=1) >= _LONG_PREFIX_SLOTS
    starts = (differ.nonzero()[:, 0] + 1).tolist()
    return [slice(*ends) for ends in pairwise([0, *starts, len(visible)])]


def _split(mask: Tensor, queries: slice) -> _Split:
    rows = mask[queries]
    visible = rows == 0
    is_shared = visible.sum(dim=0) * _COPY_COST > len(rows)
    is_own = visible & ~is_shared
    longest = int(is_own.sum(dim=1).max())
    shared = is_shared.nonzero()[:, 0]
    present, own = (part[:, :longest] for part in is_own.sort(dim=1, descending=True, stable=True))
    hidden = torch.cat([rows[:, shared], present.to(rows.dtype).log()], dim=1)
    return _Split(queries, shared, own, hidden)


def _apart(query: Tensor, key: Tensor, value: Tensor, split: _Split) -> Tensor:
    """One softmax over both kinds of slot. Queries are laid out by key head, token and group."""
    count, longest = split.own.shape
    queries = query[0, :, split.queries].unflatten(0, (key.shape[1], -1)).transpose(1, 2)
    queries = queries.contiguous()
    is_long = len(split.shared) >= _LONG_PREFIX_SLOTS
    product = _onednn_product if is_long and has_onednn() else _product
    scores = product(queries, _picked(key, split.shared))
    scores = torch.cat([scores, (_picked(key, split.own) @ queries.mT).mT], dim=3)
    weights = scores.add_(split.mask[:, None]).softmax(dim=3)
    to_shared, to_own = weights.split([len(split.shared), longest], dim=3)
    output: Tensor = to_own @ _picked(value, split.own)
    output += product(to_shared, _picked(value, split.shared).mT)
    return output.transpose(0, 1).reshape(1, count, -1, output.shape[3])


def _product(rows: Tensor, matrices: Tensor) -> Tensor:
    """Each head's rows times its matrix, transposed."""
    return torch.unflatten(rows.flatten(1, 2) @ matrices.mT, 1, rows.shape[1:3])


def _onednn_product(rows: Tensor, matrices: Tensor) -> Tensor:
    """The same in two thirds of the time on AMD CPUs, unless the matrices are small."""
    return torch.stack([onednn_linear(*head) for head in zip(rows, matrices, strict=True)])


def _picked(states: Tensor, slots: Tensor) -> Tensor:
    """A head at a time, since only a contiguous matrix has its rows copied quickly."""
    _, heads, _, size = states.shape
    picked = states.new_empty(heads, slots.numel(), size)
    for head, rows in zip(states[0], picked, strict=True):
        torch.index_select(head, 0, slots.flatten(), out=rows)
    return picked.view(heads, *slots.shape, size)


AttentionInterface.register(_NAME, _grouped)
AttentionMaskInterface.register(_NAME, sdpa_mask)
