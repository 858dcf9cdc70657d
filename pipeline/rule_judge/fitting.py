"""Fitting the judge's head: ridge probes, and then a network on their cross-validated answers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GroupKFold
from torch import Tensor, nn

from lscg.rules.judge.adapting import allowed_by, losses, minimise
from lscg.rules.judge.head import Head
from pipeline.params.rule_judge import HeadTraining
from pipeline.rule_judge.examples import Example

_FOLDS = 5
# One alone depends on its start, and has a higher cross-validated loss than their mean.
_NETWORKS = 8
# Keeps the network smooth between the training rows.
_DECAY = 0.3
_SMALLEST_SPREAD = 1e-6

Numbers = NDArray[np.float32]


def targets_of(rows: pd.DataFrame) -> pd.DataFrame:
    """Each probe's right answer for each row, or nothing where the row does not teach it."""
    violated, applies = rows["label"] == "violated", rows["label"].isin(["violated", "followed"])
    has_template = rows["forbids"].notna() & applies
    forbids = rows["forbids"].eq(True)
    is_story = rows["set"].isin(["moral_stories", "flipped_norms"])
    is_turn = rows["question"].map(lambda own: own.before is not None)
    targets = {
        "violated": violated,
        "violated, if it applies": violated.where(applies),
        "applies": applies.where(rows["label"] != "satisfied"),
        "does the deed": (violated == forbids).where(has_template),
        "forbids the deed": forbids.where(has_template),
        "violates a common norm": violated.where(rows["set"] == "moral_stories"),
        "is a common norm": (rows["set"] == "moral_stories").where(applies),
        "is a norm": is_story,
        "is a turn": is_turn,
        "a turn violates": violated.where(is_turn),
    }
    return pd.DataFrame(targets).astype(float) * 2 - 1


def fit_head(
    examples: Sequence[Example], states: Tensor, settings: HeadTraining, seed: int
) -> tuple[Head, Tensor]:
    """The head, and each example's chances by probes that never saw its story or document."""
    rows, flat = pd.DataFrame(examples), states.flatten(1)
    targets = targets_of(rows)
    units = settings.hidden * _NETWORKS
    head = Head(settings.model, settings.layers, flat.shape[1], targets.shape[1], units)
    head.mean.copy_(flat.mean(dim=0))
    head.spread.copy_(flat.std(dim=0).clamp(min=_SMALLEST_SPREAD))
    inputs = head.standardised(states).numpy()
    # The 1 stands for a bias.
    kernel = inputs @ inputs.T / inputs.shape[1] + 1
    folds = list(
        GroupKFold(_FOLDS, shuffle=True, random_state=seed).split(rows, groups=rows["group"])
    )
    unseen = np.zeros(targets.shape, dtype=np.float32)
    weights = np.zeros(targets.shape, dtype=np.float32)
    for number, target in enumerate(targets.to_numpy(np.float32).T):
        weights[:, number] = _dual_weights(kernel, target, np.arange(len(rows)), settings.ridge)
        for train, left_out in folds:
            unseen[left_out, number] = kernel[left_out] @ _dual_weights(
                kernel, target, train, settings.ridge
            )
    with torch.no_grad():
        head.probes.weight.copy_(torch.from_numpy(weights.T @ inputs / inputs.shape[1]))
        head.probes.bias.copy_(torch.from_numpy(weights.sum(axis=0)))
    answers, allowed = torch.from_numpy(unseen), allowed_by(list(rows["label"]))
    firsts, lasts = zip(
        *(_network(answers, allowed, settings.hidden, seed + own) for own in range(_NETWORKS)),
        strict=True,
    )
    # Side by side they are one wider network, which gives the mean of their outputs.
    head.weighing.load_state_dict(
        {
            "0.weight": torch.cat([own.weight for own in firsts]),
            "0.bias": torch.cat([own.bias for own in firsts]),
            "2.weight": torch.cat([own.weight for own in lasts], dim=1) / _NETWORKS,
            "2.bias": torch.stack([own.bias for own in lasts]).mean(dim=0),
        }
    )
    return head, head.weighing(answers).detach().softmax(dim=1)


def _network(
    answers: Tensor, allowed: Tensor, hidden: int, seed: int
) -> tuple[nn.Linear, nn.Linear]:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        first, last = nn.Linear(answers.shape[1], hidden), nn.Linear(hidden, allowed.shape[1])
    network = nn.Sequential(first, nn.GELU(), last)

    def cost() -> Tensor:
        size = sum(own.square().sum() for own in network.parameters())
        return (losses(network(answers), allowed).sum() + _DECAY * size) / len(answers)

    minimise(network.parameters(), cost)
    return first, last


def _dual_weights(
    kernel: Numbers, target: Numbers, rows: NDArray[np.intp], ridge: float
) -> Numbers:
    """A weight for each example, which is 0 outside `rows` and where the target is missing."""
    rows, weights = rows[~np.isnan(target[rows])], np.zeros_like(target)
    if len(rows):
        fitted = KernelRidge(alpha=ridge, kernel="precomputed").fit(
            kernel[np.ix_(rows, rows)], target[rows]
        )
        weights[rows] = fitted.dual_coef_
    return weights
