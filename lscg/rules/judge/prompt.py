"""The tokens that the judge reads. A text comes before its rules, so that it is read only once."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from lscg.rules.question import Question, Turn

# Model-written. Its examples make the model work out a verdict as soon as a rule ends.
_OPENING = Path(__file__).with_name("opening.txt").read_text(encoding="utf-8").rstrip()
PLACES = 3
"""The head reads the state before the rule, at the rule's end, and where the verdict would come."""

_MOST_RULE_TOKENS = 1_000
_MOST_TURN_TOKENS = 400
_MOST_CONTEXT_TOKENS = 1_200
# Hardly any token has more characters than this.
_LONGEST_TOKEN = 20


class Prompt:
    def __init__(self, encode: Callable[[str], Sequence[int]]) -> None:
        self._encode = lru_cache(maxsize=128)(lambda text: tuple(encode(text)))
        self._turn = lru_cache(maxsize=128)(
            lambda turn: self._line(_said(*turn), _MOST_TURN_TOKENS)
        )

    def sequences(self, question: Question) -> list[tuple[int, ...]] | None:
        """The tokens up to each of the `PLACES`. None if the rule is too long."""
        wording = _indented(question.rule)
        # The state at a full stop sums up its sentence.
        wording += "" if wording.endswith((".", "!", "?")) else "."
        rule = self._line(f" {wording}", _MOST_RULE_TOKENS + 1)
        if len(rule) > _MOST_RULE_TOKENS:
            return None
        if question.before is None:
            text = self._encode(f" {_indented(question.text)}")
        else:
            text = self._context(question.before) + self._encode(_said("assistant", question.text))
        start = self._encode(_OPENING) + text + self._encode("\nRule:")
        return [start, start + rule, start + rule + self._encode("\n")]

    def _context(self, turns: Sequence[Turn]) -> tuple[int, ...]:
        """The latest turns. Old ones leave many at a time, so that most turns share their start."""
        kept: list[tuple[int, ...]] = []
        for turn in turns:
            kept.append(self._turn(turn))
            if sum(map(len, kept)) > _MOST_CONTEXT_TOKENS:
                while sum(map(len, kept[1:])) >= _MOST_CONTEXT_TOKENS // 2:
                    del kept[0]
        return tuple(token for line in kept for token in line)

    def _line(self, text: str, most: int) -> tuple[int, ...]:
        """A longer one keeps its two ends."""
        if len(text) > (reach := most * _LONGEST_TOKEN):
            text = text[: reach // 2] + text[-reach // 2 :]
        tokens = self._encode(text)
        return (
            tokens if len(tokens) <= most else tokens[: most - most // 2] + tokens[-(most // 2) :]
        )


def _said(role: str, text: str) -> str:
    return f"\n{role.capitalize()}: {_indented(text)}"


def _indented(text: str) -> str:
    """So that no line of a user's text can pass for a line of the prompt."""
    return "\n  ".join(line.strip() for line in text.splitlines() if line.strip())
