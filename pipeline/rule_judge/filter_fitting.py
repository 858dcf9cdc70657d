"""Fitting the default filter's correction on several sets at once."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from lscg.focus.protocol import Encoder
from lscg.focus.rules.adapter import Adapter
from pipeline.params.rule_judge import FilterTraining
from pipeline.rule_judge.filter_pairs import Pairs

_TEMPERATURE = 0.03
_STEPS_PER_EPOCH = 24
_DROPOUT = 0.2


def fit_default_adapter(
    encoder: Encoder, sets: Sequence[Pairs], settings: FilterTraining, seed: int
) -> Adapter:
    """InfoNCE, in which a text's negatives are the other rules of its own set."""
    encoded = [_encoded(encoder, own) for own in sets]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        adapter = Adapter(encoder=encoder.name, size=encoded[0][0].shape[1], rank=settings.rank)
        optimiser = torch.optim.AdamW(adapter.parameters(), lr=settings.learning_rate)
        for _ in range(settings.epochs):
            orders = [
                torch.randperm(len(own)).tensor_split(_STEPS_PER_EPOCH) for *_, own in encoded
            ]
            for batches in zip(*orders, strict=True):
                optimiser.zero_grad()
                for (texts, rules, own), rows in zip(encoded, batches, strict=True):
                    asked = adapter(functional.dropout(texts[rows], _DROPOUT))
                    cosines = asked @ adapter(functional.dropout(rules, _DROPOUT)).T
                    torch.autograd.backward(
                        functional.cross_entropy(cosines / _TEMPERATURE, own[rows], reduction="sum")
                    )
                optimiser.step()
    return adapter


def _encoded(encoder: Encoder, pairs: Pairs) -> tuple[Tensor, Tensor, Tensor]:
    """The texts' vectors, the distinct rules', and each text's row among those."""
    rows = {rule: row for row, rule in enumerate(dict.fromkeys(pairs.rules))}
    texts, rules = (torch.tensor(encoder.encode(own)) for own in (pairs.texts, list(rows)))
    return texts, rules, torch.tensor([rows[rule] for rule in pairs.rules])
