"""The settings under which a strategy turns templates into requests."""

from dataclasses import dataclass
from typing import Literal

from lscg.llm.protocol import Request
from lscg.strategies._prompts import Prompts

AnswerMode = Literal["tagged", "constrained"]
"""`tagged` asks for the verdict inside answer tags; `constrained` forces it when decoding."""

_VERDICTS = ("True", "False")


@dataclass(frozen=True)
class Steering:
    prompts: Prompts
    answer_mode: AnswerMode = "tagged"
    temperature: float = 0
    max_tokens: int = 256
    judges: int = 3
    seed: int = 0
    examples: tuple[tuple[str, str], ...] = ()
    """Questions and answers that come before every prompt."""
    pool_first: bool = False
    """Puts the words before the sentence, so that a prefix cache reads a shared pool once."""

    @property
    def constrained(self) -> bool:
        return self.answer_mode == "constrained"

    def ask_freely(self, template: str, *, repeat: int = 0, **values: object) -> Request:
        return self._request(template, values, choices=(), repeat=repeat)

    def ask_verdict(self, template: str, **values: object) -> Request:
        return self._request(template, values, choices=_VERDICTS if self.constrained else ())

    def _request(
        self, template: str, values: dict[str, object], *, choices: tuple[str, ...], repeat: int = 0
    ) -> Request:
        values = {"pool_first": self.pool_first, **values}
        prompt = self.prompts.render(template, constrained=self.constrained, **values)
        return Request(
            prompt, self.temperature, self.max_tokens, choices, self.seed, repeat, self.examples
        )
