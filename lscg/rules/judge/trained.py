"""The default judge: a head on what the first half of a language model makes of text and rule."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from threading import Lock

from torch import Tensor

from lscg.rules.judge.head import Head
from lscg.rules.judge.reader import Reader
from lscg.rules.question import Chances, Question

_TOO_LONG = "too long for the model"
# The process has one copy of the model, and its cache serves one thread at a time.
_reading = Lock()


class TrainedJudge:
    def __init__(self, head: Head, reader: Reader | None = None) -> None:
        self._head, self._reader = head, reader

    @property
    def threshold(self) -> float:
        return float(self._head.threshold)

    def chances(self, questions: Sequence[Question]) -> list[Chances | str]:
        return [
            _TOO_LONG if own is None else Chances(*self._head.chances(own[None])[0].tolist())
            for own in self.states(questions)
        ]

    def states(self, questions: Sequence[Question]) -> Iterator[Tensor | None]:
        """None for a question whose rule is too long."""
        with _reading:
            reader = self._reader or _shared_reader(self._head.model, self._head.layers)
            sequences = list(map(reader.prompt.sequences, questions))
            states = reader.states(list(filter(None, sequences)))
            yield from (next(states) if own else None for own in sequences)


_shared_reader = lru_cache(maxsize=1)(Reader)
