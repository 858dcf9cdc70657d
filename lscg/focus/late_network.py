"""The trained part of the late-interaction filter: one projection for every word."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from lscg.focus.protocol import Vectors


class LateNetwork(nn.Module):
    """Moves a word's forms together, and its synonyms and look-alikes away."""

    threshold: Tensor
    """The cosine from which a constraint is kept."""

    def __init__(
        self, *, encoder: str, input_size: int, hidden_size: int, embedding_size: int
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.linear = nn.Linear(input_size, embedding_size)
        self.hidden = nn.Linear(input_size, hidden_size)
        self.output = nn.Linear(hidden_size, embedding_size)
        self.register_buffer("threshold", torch.tensor(1.0))

    def forward(self, words: Tensor) -> Tensor:
        # Unit vectors have tiny components; the layers' initial weights expect a variance of 1.
        words = words * words.shape[-1] ** 0.5
        projected = self.linear(words) + self.output(functional.gelu(self.hidden(words)))
        return functional.normalize(projected, dim=-1)

    @torch.inference_mode()
    def project(self, vectors: Vectors) -> Tensor:
        return self.forward(torch.tensor(vectors, device=self.threshold.device))
