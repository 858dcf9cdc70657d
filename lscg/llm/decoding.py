"""Control over the embedded engine's next token."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from transformers import LogitsProcessor

from lscg.llm.protocol import Request


class SeededSampler(LogitsProcessor):
    """Samples each row with its own seed and temperature, so its batch does not change it.

    It adds Gumbel noise, after which greedy decoding picks a sample of the softmax.
    """

    def __init__(self, requests: Sequence[Request]) -> None:
        self._rows = [
            (request.temperature, torch.Generator().manual_seed(request.sampling_seed))
            for request in requests
        ]

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        noise = torch.zeros(scores.shape)
        for row, (temperature, generator) in enumerate(self._rows):
            uniform = torch.rand(scores.shape[1], generator=generator).clamp(min=1e-20)
            noise[row] = -temperature * (-uniform.log()).log()
        return scores + noise.to(scores.device)


class Bans(LogitsProcessor):
    """Keeps each row from finishing one of its own banned token sequences."""

    def __init__(self, banned: Sequence[Sequence[list[int]]], *, start: int) -> None:
        self._banned = banned
        self._start = start

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        scores = scores.clone()
        for row, so_far in enumerate(input_ids[:, self._start :].tolist()):
            for *opening, last in self._banned[row]:
                if not opening or so_far[-len(opening) :] == opening:
                    scores[row, last] = -torch.inf
        return scores


def only_these(
    sequences: Sequence[list[int]], *, start: int, end_token: int
) -> Callable[[int, Tensor], list[int]]:
    """A `prefix_allowed_tokens_fn` that lets one of the sequences follow position `start`."""

    def allowed(_row: int, ids: Tensor) -> list[int]:
        so_far = ids[start:].tolist()
        following = [
            [*sequence, end_token][len(so_far)]
            for sequence in sequences
            if sequence[: len(so_far)] == so_far
        ]
        return following or [end_token]

    return allowed
