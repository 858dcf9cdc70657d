"""One reply while it is being decoded."""

import time
from collections.abc import Callable, Sequence

from torch import Tensor

from lscg.llm.bans import BanFinder
from lscg.llm.embedded.sampling import ALTERNATIVES, Noise, best_tokens, following
from lscg.llm.protocol import Request


class PartialReply:
    """Picks tokens, and takes back a banned word once its end shows that it is one.

    The next best token then stands where the word began. Banning tokens instead would either cost
    every word that starts alike, or get the word misspelt.
    """

    def __init__(
        self,
        request: Request,
        *,
        choices: Sequence[list[int]],
        max_tokens: int,
        end_tokens: Sequence[int],
        decode: Callable[[list[int]], str],
    ) -> None:
        self.tokens: list[int] = []
        self.first_scores: Tensor | None = None
        """With choices, the model's scores for the first token."""
        self.started = time.perf_counter()
        self._choices = choices
        self._max_tokens = max_tokens
        self._end_tokens = end_tokens
        self._decode = decode
        self._noise = Noise(request)
        self._bans = BanFinder(() if choices else request.banned)
        # For each position, the tokens not yet tried there, best last.
        self._untried: list[list[int]] = []
        # Bounds the time spent on a model that insists.
        self._retractions_left = ALTERNATIVES + max_tokens

    @property
    def finished(self) -> bool:
        ended = bool(self.tokens) and self.tokens[-1] in self._end_tokens
        return ended or len(self.tokens) >= self._max_tokens

    def extend(self, scores: Tensor) -> None:
        if self._choices and not self.tokens:
            self.first_scores = scores
        scores = self._noise.added_to(scores)
        if self._choices:
            allowed = self._allowed()
            self.tokens.append(allowed[int(scores[allowed].argmax())])
            # Once one choice is left, the model has nothing to decide.
            while not self.finished and len(allowed := self._allowed()) == 1:
                self.tokens += allowed
        elif not self._bans:
            self.tokens.append(int(scores.argmax()))
        else:
            self._untried.append(best_tokens(scores)[::-1])
            self.tokens.append(self._untried[-1].pop())
            self._retract_banned()

    def _allowed(self) -> list[int]:
        return following(self._choices, self.tokens, self._end_tokens[0])

    def _retract_banned(self) -> None:
        while self._retractions_left and (start := self._start_of_banned()) is not None:
            if not self._untried[start]:
                return
            self._retractions_left -= 1
            del self._untried[start + 1 :]
            self.tokens[start:] = [self._untried[start].pop()]

    def _start_of_banned(self) -> int | None:
        before = self._bans.text_before(self._decode(self.tokens), finished=self.finished)
        if before is None:
            return None
        length = len(before.rstrip(" "))
        return next(
            start
            for start in reversed(range(len(self.tokens)))
            if len(self._decode(self.tokens[:start])) <= length
        )
