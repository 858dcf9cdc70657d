"""The trained part of a rule filter: a small correction to the frozen vectors (section 3.3)."""

import math
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from lscg.focus.protocol import Vectors
from lscg.focus.rules.encoders import PassageEncoder
from lscg.focus.weights import reading_tensors

CHECKPOINT_VERSION = 2
"""Version 2 may hold a judge too, and an adapter of any rank."""
SHIPPED = Path(__file__).with_name("adapter.safetensors")

_RANK = 32
_TEMPERATURE = 0.05
_LEARNING_RATE = 0.001
_STEPS_PER_ROUND = 5
_MOST_ROUNDS = 400
_PATIENCE = 5
_WATCHED_SHARE = 0.15
_MOST_WATCHED = 1000
_BATCH_SIZE = 128
# Rules in a step besides the batch's own, which bounds its cost in a large pool.
_NEGATIVES = 2000


class Adapter(nn.Module):
    """Starts as the identity, so that training only has to improve on the untrained filter."""

    def __init__(self, *, encoder: str, size: int, rank: int = _RANK) -> None:
        super().__init__()
        self.encoder = encoder
        self.down = nn.Linear(size, rank, bias=False)
        self.up = nn.Linear(rank, size, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, vectors: Tensor) -> Tensor:
        return functional.normalize(vectors + self.up(self.down(vectors)), dim=-1)

    @torch.inference_mode()
    def adapt(self, vectors: Vectors) -> Vectors:
        return self.forward(torch.tensor(vectors)).numpy()


def load_adapter(path: Path, fingerprint: str | None = None) -> Adapter | None:
    """With a `fingerprint`, None unless it was trained on the encoder that has it."""
    with reading_tensors(path, "a rule filter", CHECKPOINT_VERSION) as (metadata, weights):
        if fingerprint and metadata["fingerprint"] != fingerprint:
            return None
        rank, size = weights["down.weight"].shape
        adapter = Adapter(encoder=metadata["encoder"], size=size, rank=rank)
        adapter.load_state_dict({name: weights[name] for name in adapter.state_dict()})
    return adapter


def shipped_adapter(encoder: PassageEncoder) -> Adapter | None:
    """The default encoders' correction. Any other encoder goes without one."""
    return load_adapter(SHIPPED, encoder.fingerprint)


def fit_adapter(
    encoder: str,
    texts: Vectors,
    rules: Vectors,
    binding: Sequence[Sequence[int]],
    *,
    seed: int,
    start: Adapter | None = None,
) -> Adapter:
    """InfoNCE. `binding` gives the rows of `rules` that go with each row of `texts`.

    A few hundred pairs are soon learnt by heart, so some are set aside to say when to stop.
    """
    text_vectors, rule_vectors = torch.tensor(texts), torch.tensor(rules)

    def loss(rows: list[int], negatives: Tensor) -> Tensor:
        positive = torch.zeros(len(rows), len(rules))
        for at, row in enumerate(rows):
            positive[at, list(binding[row])] += 1 / len(binding[row])
        used = positive.any(dim=0).index_fill(0, negatives[:_NEGATIVES], True)
        cosines = adapter(text_vectors[rows]) @ adapter(rule_vectors[used]).T
        return functional.cross_entropy(cosines / _TEMPERATURE, positive[:, used])

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        adapter = deepcopy(start) if start else Adapter(encoder=encoder, size=texts.shape[1])
        optimiser = torch.optim.AdamW(adapter.parameters(), lr=_LEARNING_RATE)
        shuffled, negatives = torch.randperm(len(texts)), torch.randperm(len(rules))
        count = min(max(1, round(_WATCHED_SHARE * len(texts))), _MOST_WATCHED)
        watched, train = shuffled[:count].tolist(), shuffled[count:]
        best, least, waited = deepcopy(adapter), math.inf, 0
        for _ in range(_MOST_ROUNDS):
            with torch.no_grad():
                current = loss(watched, negatives).item()
            if current < least:
                best, least, waited = deepcopy(adapter), current, 0
            elif (waited := waited + 1) == _PATIENCE:
                break
            for _ in range(_STEPS_PER_ROUND):
                batch = train[torch.randperm(len(train))[:_BATCH_SIZE]].tolist()
                optimiser.zero_grad()
                torch.autograd.backward(loss(batch, torch.randperm(len(rules))))
                optimiser.step()
    return best
