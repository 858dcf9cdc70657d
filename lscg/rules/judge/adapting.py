"""Fitting the head's correction and its threshold to a user's verdicts."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy

import torch
from torch import Tensor

from lscg.rules.judge.head import Head
from lscg.rules.question import LABELS

# Holds the correction near nothing. Some dozens of rows could else undo thousands.
_PULL = 0.1
_STEPS = 200
_FOLDS = 4


def allowed_by(labels: Sequence[str]) -> Tensor:
    return torch.tensor([LABELS[label] for label in labels])


def losses(logits: Tensor, allowed: Tensor) -> Tensor:
    """Cross-entropy, for labels that may allow more than one class."""
    return logits.logsumexp(dim=1) - logits.masked_fill(~allowed, -torch.inf).logsumexp(dim=1)


def minimise(weights: Iterable[Tensor], cost: Callable[[], Tensor]) -> None:
    optimiser = torch.optim.LBFGS(weights, max_iter=_STEPS, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimiser.zero_grad()
        torch.autograd.backward(total := cost())
        return total

    optimiser.step(step)


def adapted(shipped: Head, states: Tensor, allowed: Tensor, texts: Tensor) -> Head:
    """`texts` numbers each row's text. The threshold is set on rows that each fit has not seen."""
    unseen = torch.zeros(len(states))
    for fold in range(_FOLDS):
        left_out = texts % _FOLDS == fold
        unseen[left_out] = _fitted(shipped, states[~left_out], allowed[~left_out]).chances(
            states[left_out]
        )[:, 0]
    head = _fitted(shipped, states, allowed)
    head.threshold.fill_(_best_threshold(unseen, allowed[:, 0]))
    return head


def _fitted(shipped: Head, states: Tensor, allowed: Tensor) -> Head:
    head, inputs = deepcopy(shipped), shipped.standardised(states)
    logits, own = shipped.weighing(shipped.probes(inputs)).detach(), head.correction

    def cost() -> Tensor:
        moved = inputs.shape[1] * own.weight.square().sum() + own.bias.square().sum()
        return losses(logits + own(inputs), allowed).sum() + _PULL * moved

    minimise(own.parameters(), cost)
    return head


def _best_threshold(chances: Tensor, are_violated: Tensor) -> float:
    """The one with the highest F1, and among equals the nearest to a half."""

    def f1(threshold: float) -> float:
        flagged = chances >= threshold
        return (
            2
            * float((flagged & are_violated).sum())
            / max(int(flagged.sum() + are_violated.sum()), 1)
        )

    return max((step / 20 for step in range(2, 19)), key=lambda own: (f1(own), -abs(own - 0.5)))
