"""What a judge is asked, and what it answers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

LONGEST_PASSAGE = 800
"""In characters. In a longer one, a judge overlooks the one sentence that matters."""
LABELS = {
    "violated": (True, False, False),
    "followed": (False, True, False),
    "unrelated": (False, False, True),
    "satisfied": (False, True, True),
}
"""What a labelled pair may be called, with the fields of `Chances` that each name allows."""


class Turn(NamedTuple):
    role: str
    text: str


class Question(NamedTuple):
    text: str
    rule: str
    """As a model reads it, under its headings."""
    before: tuple[Turn, ...] | None = None
    """If the text is an assistant's turn in a conversation, the turns that came before it."""


class Chances(NamedTuple):
    """They add up to 1."""

    violated: float
    followed: float
    unrelated: float


class Judge(Protocol):
    @property
    def threshold(self) -> float:
        """The chance of a violation from which a rule counts as violated."""
        ...

    def chances(self, questions: Sequence[Question]) -> list[Chances | str]:
        """For each question its chances, or else why there are none."""
        ...
