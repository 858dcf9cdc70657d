"""Control over the embedded engine's next token."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from transformers import LogitsProcessor

from lscg.llm.bans import BanFinder
from lscg.llm.protocol import Request

ALTERNATIVES = 64


class Noise:
    """A request's own Gumbel noise, after which the best score is a sample of the softmax."""

    def __init__(self, request: Request) -> None:
        self._temperature = request.temperature
        self._generator = torch.Generator().manual_seed(request.sampling_seed)

    def added_to(self, scores: Tensor) -> Tensor:
        if not self._temperature:
            return scores
        uniform = torch.rand(len(scores), generator=self._generator).clamp(min=1e-20)
        return scores - self._temperature * (-uniform.log()).log().to(scores.device)


class SeededSampler(LogitsProcessor):
    """Samples each row with its own seed and temperature, so its batch does not change it."""

    def __init__(self, requests: Sequence[Request]) -> None:
        self._rows = [Noise(request) for request in requests]

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        rows = zip(self._rows, scores, strict=True)
        return torch.stack([noise.added_to(row) for noise, row in rows])


class Bans(LogitsProcessor):
    """Drops a row's best tokens for as long as they would finish one of its banned words.

    This is for `generate`, which can't take a word back as a `PartialReply` does.
    """

    def __init__(
        self, requests: Sequence[Request], *, start: int, decode: Callable[[list[int]], str]
    ) -> None:
        self._rows = [BanFinder(() if request.choices else request.banned) for request in requests]
        self._start = start
        self._decode = decode

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        scores = scores.clone()
        for bans, ids, row in zip(self._rows, input_ids[:, self._start :], scores, strict=True):
            for token in best_tokens(row) if bans else ():
                if bans.text_before(self._decode([*ids.tolist(), token]), finished=True) is None:
                    break
                row[token] = -torch.inf
        return scores


def best_tokens(scores: Tensor) -> list[int]:
    """The tokens worth trying in a banned word's place, best first."""
    return scores.topk(min(ALTERNATIVES, len(scores))).indices.tolist()


def only_these(
    sequences: Sequence[list[int]], *, start: int, end_token: int
) -> Callable[[int, Tensor], list[int]]:
    """A `prefix_allowed_tokens_fn` that lets one of the sequences follow position `start`."""

    def allowed(_row: int, ids: Tensor) -> list[int]:
        return following(sequences, ids[start:].tolist(), end_token)

    return allowed


def following(sequences: Sequence[list[int]], so_far: list[int], end_token: int) -> list[int]:
    """The tokens that continue `so_far` as one of the sequences."""
    tokens = [
        [*sequence, end_token][len(so_far)]
        for sequence in sequences
        if sequence[: len(so_far)] == so_far
    ]
    return tokens or [end_token]
