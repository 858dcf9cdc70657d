"""Late interaction: a constraint scores as its best match among a text's words and spans.

Each word is encoded alone, so nothing is lost in one vector for the whole text. No stemmer or
lemmatiser runs here: Word Checker's labels come from those.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from lscg.errors import LscgError
from lscg.focus.late_network import LateNetwork
from lscg.focus.protocol import Encoder, Ranking, Vectors
from lscg.words.normalise import words_of

# Bounds memory: a window's words are each compared with every word of the pool.
_WINDOW = 256
# Below any cosine: for a constraint with no word, or with more words than the text.
_NO_MATCH = -2.0
# About 100 MB at 128 dimensions.
_REMEMBERED_WORDS = 100_000


class _SameLength(NamedTuple):
    """The constraints that have the same number of words."""

    positions: Tensor
    vectors: list[Tensor]
    """For each place in the phrase, a row for each constraint."""


class Late:
    """Indexes its constraints once, and encodes each word of its texts once."""

    def __init__(self, encoder: Encoder, network: LateNetwork, constraints: Iterable[str]) -> None:
        if encoder.name != network.encoder:
            raise LscgError(f"this filter was trained on {network.encoder}, not on {encoder.name}")
        self._encoder = encoder
        self._network = network
        self._threshold = float(network.threshold)
        self._constraints = list(dict.fromkeys(constraints))
        self._positions = {text: position for position, text in enumerate(self._constraints)}
        self._index = self._indexed([words_of(text) for text in self._constraints])
        self._seen: dict[str, Tensor] = {}

    def shortlist(self, text: str) -> list[str]:
        """The indexed constraints that reach the threshold, best first."""
        scores = self.scores(text)
        kept = np.flatnonzero(scores >= self._threshold)
        return [self._constraints[at] for at in kept[np.argsort(-scores[kept], kind="stable")]]

    def rank(self, texts: Sequence[str], pools: Sequence[Sequence[str]]) -> list[Ranking]:
        rankings = []
        for text, pool in zip(texts, pools, strict=True):
            scores = self.scores(text, pool)
            kept = int((scores >= self._threshold).sum())
            rankings.append(Ranking.from_scores(pool, scores, kept=kept))
        return rankings

    @torch.inference_mode()
    def scores(self, text: str, pool: Sequence[str] | None = None) -> Vectors:
        """A score for each indexed constraint, or for each of those in `pool`."""
        words = words_of(text)
        best = torch.full((len(self._constraints),), _NO_MATCH, device=self._device)
        overlap = max(self._index, default=1) - 1
        for start in range(0, len(words), _WINDOW):
            window = self._remembered(words[start : start + _WINDOW + overlap])
            for length, (positions, vectors) in self._index.items():
                if length <= len(window):
                    spans = _span_scores(window, vectors)
                    best[positions] = best[positions].maximum(spans.amax(dim=0))
        scores = best.cpu().numpy()
        try:
            return scores if pool is None else scores[[self._positions[text] for text in pool]]
        except KeyError as missing:
            raise LscgError(f"the constraint {missing} is not in the index") from None

    @torch.inference_mode()
    def best_match(self, text: str, constraint: str) -> str:
        """The words of the text that gave the constraint its score, which must be a cosine."""
        words, phrase = words_of(text), words_of(constraint)
        vectors = [vector[None] for vector in self._remembered(phrase)]
        start = int(_span_scores(self._remembered(words), vectors).argmax())
        return " ".join(words[start : start + len(phrase)])

    def forget_words(self) -> None:
        self._seen = {}

    def _remembered(self, words: Sequence[str]) -> Tensor:
        if len(self._seen) > _REMEMBERED_WORDS:
            self.forget_words()
        seen = self._seen
        if new := [word for word in words if word not in seen]:
            seen.update(zip(new, self._embedded(new), strict=True))
        return torch.stack([seen[word] for word in words])

    @property
    def _device(self) -> torch.device:
        return self._network.threshold.device

    def _embedded(self, words: Sequence[str]) -> Tensor:
        rows = {word: row for row, word in enumerate(dict.fromkeys(words))}
        return self._network.project(self._encoder.encode(list(rows)))[[rows[w] for w in words]]

    def _indexed(self, phrases: list[list[str]]) -> dict[int, _SameLength]:
        by_length = defaultdict(list)
        for position, words in enumerate(phrases):
            if words:
                by_length[len(words)].append(position)
        return {
            length: _SameLength(
                torch.tensor(positions, device=self._device),
                [self._embedded([phrases[p][place] for p in positions]) for place in range(length)],
            )
            for length, positions in by_length.items()
        }


def _span_scores(text: Tensor, phrases: list[Tensor]) -> Tensor:
    """A row for each span and a column for each phrase. A span is as good as its worst word."""
    spans = len(text) - len(phrases) + 1
    cosines = [text[place : place + spans] @ words.T for place, words in enumerate(phrases)]
    return torch.stack(cosines).amin(dim=0)
