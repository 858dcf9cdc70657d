"""What a rewrite returns, and the one place that decides its status."""

from dataclasses import dataclass, field
from typing import Literal

from lscg.words.wordlist import WordList

Status = Literal["unchanged", "rewritten", "masked", "failed"]
OnFailure = Literal["mask", "fail"]


@dataclass(frozen=True)
class Rewrite:
    source: str
    text: str
    """Holds no match, unless the status is "failed"."""
    status: Status
    reason: str | None = None
    """Why the text is masked or failed."""
    score: float | None = field(default=None, compare=False)
    """From 0 to 1: the lowest among a model's rewrites in it, suggested ones included."""
    suggestion: str | None = field(default=None, compare=False)
    """Of a masked or failed text: the same with the rewrites that scored too low."""


def settle(source: str, text: str, words: WordList, reason: str, on_failure: OnFailure) -> Rewrite:
    """Check the finished text, trusting nothing that made it. `reason` explains any match left."""
    if not words.find(text):
        return Rewrite(source, text, "unchanged" if text == source else "rewritten")
    if on_failure == "mask":
        # Blotting out part of an allowed phrase exposes the rest of it.
        masked = text
        while (further := words.mask(masked)) != masked:
            masked = further
        if not words.find(masked):
            return Rewrite(source, masked, "masked", reason)
    return Rewrite(source, text, "failed", reason)
