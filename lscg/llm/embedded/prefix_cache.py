"""A decoder-only model's next-token scores for many sequences, computing what they share once.

The sequences form a tree of tokens. The model reads its new nodes as one row, with a mask that
shows each node only its ancestors. So nothing is padded, and a shared prefix is neither computed
nor stored twice.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, groupby
from typing import Any, NamedTuple

import torch
from torch import Tensor
from transformers import MODEL_FOR_CAUSAL_LM_MAPPING
from transformers.cache_utils import DynamicCache, DynamicLayer

_ROOT = -1
# One pass through the model. Its matrices then stay in the CPU's cache.
_PASS_TOKENS = 256
# A prompt with this many new tokens is read apart, so that it need not attend to the others.
_LONG_PROMPT_TOKENS = 64
_GROWTH_SLOTS = 256

# From a node's parent's slot and its token to its own slot.
_Tree = dict[tuple[int, int], int]


class _Node(NamedTuple):
    token: int
    slot: int
    depth: int
    sequence: int


def can_share_prefixes(config: Any) -> bool:
    """Whether every layer is plain attention that obeys the mask and positions it is given."""
    model_class: Any = MODEL_FOR_CAUSAL_LM_MAPPING.get(type(config), None)
    if config.is_encoder_decoder or not (model_class and model_class.is_backend_compatible()):
        return False
    return all(type(layer) is DynamicLayer for layer in DynamicCache(config=config).layers)


def _logits(model: Any, wanted: Tensor, **inputs: Any) -> Tensor:
    return torch.as_tensor(model(**inputs, logits_to_keep=wanted).logits[0])


class PrefixCache:
    def __init__(self, model: Any, read: Callable[..., Tensor] = _logits) -> None:
        """`read` runs one pass of the model, and gives a row for each wanted token."""
        self._model, self._run = model, read
        self._tree: _Tree = {}
        self._slots = _Slots()

    @torch.inference_mode()
    def next_scores(self, sequences: Sequence[Sequence[int]]) -> Tensor:
        """One row of logits per sequence. Only these sequences stay cached for the next call."""
        # Emptied meanwhile, so that an interrupted pass leaves no unwritten slot in the tree.
        known, self._tree = self._tree, {}
        tree, paths, nodes = _plan(known, sequences)
        ends = [path[-1] for path in paths]
        depths = torch.full((len(paths), max(tree.values()) + 1), torch.iinfo(torch.int32).max)
        for row, path in zip(depths, paths, strict=True):
            row[path] = torch.arange(len(path))
        scores: dict[int, Tensor] = {}
        for together in _passes(nodes):
            scores |= self._read(together, depths, set(ends))
        self._tree = tree
        return torch.stack([scores[slot] for slot in ends])

    def _read(self, nodes: list[_Node], depths: Tensor, ends: set[int]) -> dict[int, Tensor]:
        model = self._model
        tokens, slots, positions, sequences = torch.tensor(nodes).T.contiguous()
        visible = depths[sequences] <= positions[:, None]
        seen = visible.any(dim=0).nonzero()[:, 0]
        width = int(seen[-1]) + 1
        # Picking slots out copies them, which pays only if many tokens are spared many slots.
        pays = len(nodes) >= _LONG_PROMPT_TOKENS and len(seen) < width / 2
        read = seen.to(model.device) if pays else slice(width)
        mask = torch.where(visible.to(model.device)[:, read], 0.0, -torch.inf).to(model.dtype)
        wanted = [number for number, node in enumerate(nodes) if node.slot in ends]
        self._slots.select(slots.to(model.device), read, width)
        logits = self._run(
            model,
            # Never none: not every kernel takes an empty matrix.
            torch.tensor(wanted or [0], device=model.device),
            input_ids=tokens[None].to(model.device),
            position_ids=positions[None].to(model.device),
            attention_mask=mask[None, None],
            past_key_values=self._slots,
            use_cache=True,
        ).to("cpu", torch.float32)
        return {nodes[number].slot: logits[row] for row, number in enumerate(wanted)}


def _plan(
    known: _Tree, sequences: Sequence[Sequence[int]]
) -> tuple[_Tree, list[list[int]], list[_Node]]:
    """The sequences' tree, each one's slots, and the nodes to compute, parents first."""
    tree: _Tree = {}
    paths: list[list[int]] = []
    for sequence in sequences:
        paths.append([])
        parent = _ROOT
        for token in sequence:
            if (slot := known.get((parent, token))) is None:
                break
            tree[parent, token] = slot
            parent = slot
            paths[-1].append(slot)

    taken = set(tree.values())
    free = (slot for slot in count() if slot not in taken)
    nodes: dict[int, _Node] = {}
    for number, (sequence, path) in enumerate(zip(sequences, paths, strict=True)):
        for depth in range(len(path), len(sequence)):
            edge = (path[-1] if path else _ROOT, sequence[depth])
            if edge not in tree:
                tree[edge] = next(free)
                nodes[tree[edge]] = _Node(sequence[depth], tree[edge], depth, number)
            path.append(tree[edge])
        # Logits are not kept, so a last token is read again even if it is known.
        nodes.setdefault(path[-1], _Node(sequence[-1], path[-1], len(path) - 1, number))
    return tree, paths, list(nodes.values())


def _passes(nodes: list[_Node]) -> Iterator[list[_Node]]:
    runs: list[list[_Node]] = [[]]
    for _, group in groupby(nodes, key=lambda node: node.sequence):
        own = list(group)
        if len(own) >= _LONG_PROMPT_TOKENS:
            runs += [own, []]
        else:
            runs[-1] += own
    for run in runs:
        for start in range(0, len(run), _PASS_TOKENS):
            yield run[start : start + _PASS_TOKENS]


class _Slots(DynamicCache):
    """Keys and values that are written in place, where transformers would append to a copy."""

    def __init__(self) -> None:
        super().__init__()
        self._stored: dict[tuple[int, str], Tensor] = {}

    def select(self, written: Tensor, read: Tensor | slice, width: int) -> None:
        """Name the slots of the next pass, which are all among the first `width`."""
        self._written = written
        self._read = read
        self._width = width

    def update(
        self, key_states: Tensor, value_states: Tensor, layer_idx: int, *args: Any, **kwargs: Any
    ) -> tuple[Tensor, Tensor]:
        keys = self._write((layer_idx, "keys"), key_states)
        return keys, self._write((layer_idx, "values"), value_states)

    def _write(self, name: tuple[int, str], states: Tensor) -> Tensor:
        stored = self._stored.get(name, states[:, :, :0])
        if (missing := self._width - stored.shape[2]) > 0:
            # Growing copies everything, so a large cache grows by more.
            spare = max(_GROWTH_SLOTS, self._width // 8)
            stored = torch.nn.functional.pad(stored, (0, 0, 0, missing + spare))
            self._stored[name] = stored
        return stored.index_copy_(2, self._written, states)[:, :, self._read]
