"""What encoders and filters have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vectors = NDArray[np.float32]


class Encoder(Protocol):
    name: str

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One vector of length 1 per text."""
        ...


@dataclass(frozen=True)
class Ranking:
    """A pool, best first, of which a filter keeps the first `kept`."""

    constraints: list[str]
    kept: int

    @classmethod
    def from_scores(cls, pool: Sequence[str], scores: ArrayLike, *, kept: int) -> "Ranking":
        return cls(
            [pool[index] for index in np.argsort(-np.asarray(scores, float), kind="stable")], kept
        )


class Filter(Protocol):
    def rank(self, texts: Sequence[str], pools: Sequence[Sequence[str]]) -> list[Ranking]:
        """Rank each pool for the text at the same position."""
        ...
