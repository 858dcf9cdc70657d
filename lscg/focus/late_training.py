"""Training the late-interaction filter, and setting its threshold.

A text's score is a maximum over words that are encoded alone, so pairs of words are all it needs.
"""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from lscg.focus.late_network import LateNetwork
from lscg.focus.protocol import Encoder

# The loss takes a cosine for the logit (cosine - _MIDPOINT) / _TEMPERATURE.
_MIDPOINT = 0.7
_TEMPERATURE = 0.05
# Common words are drawn more often, by the root of their count, but never crowd out the rest.
_MOST_WEIGHT = 30
_MATCHES_PER_WORD = 2
_MINING_ROWS = 1024


def train_late(
    network: LateNetwork,
    encoder: Encoder,
    matches: Mapping[str, Collection[str]],
    counts: Mapping[str, int],
    *,
    learning_rate: float,
    epochs: int,
    batch_size: int,
    hard_negatives: int,
    seed: int,
) -> Iterator[float]:
    """Train in place, and yield each epoch's loss.

    `matches` gives, for every word, the others that it is a form of. Any other pair is a negative.
    `counts` says how often each word occurs in texts.
    """
    words = _Words(encoder, matches, network.threshold.device)
    weights = torch.tensor([counts.get(word, 0) + 1 for word in matches]).sqrt()
    steps = -(-len(matches) // batch_size)
    generator = torch.Generator().manual_seed(seed)
    optimiser = torch.optim.AdamW(network.parameters(), lr=learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, epochs * steps)
    for _ in range(epochs):
        drawn = torch.multinomial(
            weights.clamp(max=_MOST_WEIGHT), len(matches), replacement=True, generator=generator
        )
        # Twice as many as a step takes, so that a common word does not always meet the same ones.
        nearest = words.nearest_negatives(network, drawn, 2 * hard_negatives)
        losses = []
        for batch, negatives in zip(
            drawn.split(batch_size), nearest.split(batch_size), strict=True
        ):
            columns = torch.randperm(negatives.shape[1], generator=generator)[:hard_negatives]
            others = torch.cat([words.some_matches(batch, generator), negatives[:, columns]], dim=1)
            loss = words.loss(network, batch, others)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        yield float(np.mean(losses))


def best_threshold(scores: NDArray[np.floating], positive: NDArray[np.bool_]) -> float:
    """The cut that labels the most scores rightly: of several, the middle one, between scores."""
    distinct = np.unique(scores.astype(float))
    # The gap keeps a score that rounds differently on another machine on its side of the cut.
    edges = np.concatenate([[distinct[0] - 0.1], distinct, [distinct[-1] + 0.1]])
    cuts = (edges[:-1] + edges[1:]) / 2
    misses = np.searchsorted(np.sort(scores[positive]), cuts)
    rejections = np.searchsorted(np.sort(scores[~positive]), cuts)
    best = np.flatnonzero(rejections - misses == (rejections - misses).max())
    return float(cuts[best[len(best) // 2]])


class _Words:
    """The training words as row numbers."""

    def __init__(
        self, encoder: Encoder, matches: Mapping[str, Collection[str]], device: torch.device
    ) -> None:
        rows = {word: row for row, word in enumerate(matches)}
        related = [{row} for row in rows.values()]
        for word, found in matches.items():
            for other in found:
                # Both ways: a cosine can't put "sat" near "sit" and keep "sit" far from "sat".
                related[rows[word]].add(rows[other])
                related[rows[other]].add(rows[word])
        own = [sorted(found) for found in related]
        width = max(map(len, own))
        self._vectors = torch.from_numpy(encoder.encode(list(matches))).to(device)
        self._match_counts = torch.tensor([len(found) for found in own])
        self._matches = torch.tensor([found + found[:1] * (width - len(found)) for found in own])

    @torch.no_grad()
    def nearest_negatives(self, network: LateNetwork, rows: Tensor, count: int) -> Tensor:
        projected = network(self._vectors)
        distinct, positions = rows.unique(return_inverse=True)
        nearest = []
        for part in distinct.split(_MINING_ROWS):
            cosines = projected[part] @ projected.T
            cosines.scatter_(1, self._matches[part].to(cosines.device), -torch.inf)
            nearest.append(cosines.topk(min(count, len(projected))).indices.cpu())
        return torch.cat(nearest)[positions]

    def some_matches(self, rows: Tensor, generator: torch.Generator) -> Tensor:
        shares = torch.rand(len(rows), _MATCHES_PER_WORD, generator=generator)
        return self._matches[rows].gather(1, (shares * self._match_counts[rows, None]).long())

    def loss(self, network: LateNetwork, rows: Tensor, others: Tensor) -> Tensor:
        """A logistic loss for each of `rows` against every word in the step.

        Unlike InfoNCE it pins down the scores' level, which one threshold for all words needs.
        """
        used, positions = torch.cat([rows[:, None], others], dim=1).unique(return_inverse=True)
        projected = network(self._vectors[used])
        # A lookup by `embedding` has a deterministic gradient; plain indexing does not.
        own = functional.embedding(positions[:, 0].to(projected.device), projected)
        logits = (own @ projected.T - _MIDPOINT) / _TEMPERATURE
        labels = torch.zeros(len(rows), len(self._vectors), dtype=torch.bool)
        labels = labels.scatter_(1, self._matches[rows], True)[:, used].to(logits)
        total = functional.binary_cross_entropy_with_logits(logits, labels, reduction="sum")
        return total / len(rows)
