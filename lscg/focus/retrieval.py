"""The paper's RAG baseline: the constraints nearest to the text by cosine."""

from collections.abc import Sequence

from lscg.focus.protocol import Encoder, Ranking


class Retrieval:
    def __init__(self, encoder: Encoder, *, top_k: int) -> None:
        self._encoder = encoder
        self._top_k = top_k

    def rank(self, texts: Sequence[str], pools: Sequence[Sequence[str]]) -> list[Ranking]:
        return [
            Ranking.from_scores(
                pool, self._encoder.encode(pool) @ vector, kept=min(self._top_k, len(pool))
            )
            for vector, pool in zip(self._encoder.encode(texts), pools, strict=True)
        ]
