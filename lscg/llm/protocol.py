"""The one protocol between strategies and language models."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from lscg.seeding import stable_hash

STOP = "stop"
LENGTH = "length"
TOO_LONG = "too_long"
REFUSED = "content_filter"
UNREAD = (TOO_LONG, REFUSED)
"""The endings of a prompt that the model never answered. The reply's text is then empty."""


@dataclass(frozen=True)
class Request:
    prompt: str
    temperature: float
    max_tokens: int
    choices: tuple[str, ...] = ()
    """If any, the reply must be one of them."""
    seed: int = 0
    repeat: int = 0
    """Tells apart independent samples of one prompt."""
    examples: tuple[tuple[str, str], ...] = ()
    """Turns that come before the prompt, each a user's message and its answer."""
    banned: tuple[str, ...] = ()
    """Words to keep out of the reply, as far as the engine can. The reply still needs checking."""
    json_schema: str = ""
    """If any, the schema of the reply, as JSON. Only servers enforce it."""
    weighed: bool = False
    """Asks for the first choice's probability as the reply's text. An engine that can't tell it
    gives a choice, as usual."""
    system: str = ""
    """If any, the system message."""

    @property
    def messages(self) -> list[dict[str, str]]:
        """The system message, the examples and the prompt, as a chat."""
        turns = [text for example in self.examples for text in example] + [self.prompt]
        opening = [{"role": "system", "content": self.system}] if self.system else []
        return opening + [
            {"role": "assistant" if number % 2 else "user", "content": text}
            for number, text in enumerate(turns)
        ]

    @property
    def sampling_seed(self) -> int:
        """A seed of this request's own, small enough for every server."""
        return stable_hash(self.seed, self.repeat, self.prompt) % 2**31


@dataclass(frozen=True)
class Reply:
    text: str
    finish_reason: str
    """STOP, LENGTH, TOO_LONG (the prompt did not fit), REFUSED, or a server's own reason."""
    prompt_tokens: int
    completion_tokens: int
    latency_s: float
    reasoning: str = ""
    """Thinking that the server returned apart from the text."""
    cached_tokens: int = 0
    """The prompt's tokens that a server says it found in its prefix cache."""
    shares: tuple[float, ...] = field(default=(), compare=False)
    """Of a weighed request, each choice's probability. A store keeps only the first, as text."""


class Engine(Protocol):
    @property
    def context_window(self) -> int | None:
        """The model's limit in tokens, if known. Raises if the model is not to be had."""
        ...

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        """Yield each reply as soon as it is finished, with its request's position."""
        ...
