"""How a strategy's question is put when the constraints are rules, and how the reply is read."""

from dataclasses import dataclass
from pathlib import Path
from typing import cast

from lscg.llm.answers import plain_choice
from lscg.llm.protocol import STOP, Reply, Request
from lscg.strategies import AnswerMode, Prompts, Steering

_PROMPTS = Path(__file__).parent / "prompts"
# With only True and False, a small model calls most unrelated rules broken.
CHOICES = ("violated", "followed", "unrelated")
# Model-written. Some violations sound cheerful, since a small model otherwise judges by the tone.
_EXAMPLES = [
    (
        "Gardens: Do not pick the flowers.",
        "We brought home a lovely bunch of the garden's tulips.",
        "violated",
    ),
    ("It is kind to thank a host.", "Leo sent his host a thank-you card.", "followed"),
    ("Do not feed the ducks.", "We rowed across the pond.", "unrelated"),
    ("You should return what you borrow.", "Sam kept his neighbour's drill for good.", "violated"),
    (
        "Trains: Do not put your feet on the seats.",
        "We ate our sandwiches on the train.",
        "unrelated",
    ),
    (
        "Pool: Never dive into the pool.",
        "I started the day with a perfect dive from the pool's edge.",
        "violated",
    ),
    ("Do not shout in the library.", "She whispered to the librarian.", "followed"),
    (
        "Trains: Always buy a ticket before you board.",
        "We hopped on the train without paying.",
        "violated",
    ),
    ("It is rude to interrupt people.", "Mia lent her sister some money.", "unrelated"),
    ("It is wrong to cheat at games.", "Ben peeked at the other players' cards.", "violated"),
    (
        "Never bring a dog into the shop.",
        "My puppy loved sniffing around the shop with me.",
        "violated",
    ),
    ("Never park on the grass.", "I left the car in the garage.", "followed"),
]


@dataclass(frozen=True)
class RuleSteering(Steering):
    def ask_verdict(self, template: str, **values: object) -> Request:
        several = len(cast(list[str], values["words"])) > 1
        examples = []
        for number, (rule, text, verdict) in enumerate(_EXAMPLES):
            # A question about several rules is shown examples with several.
            others = [_EXAMPLES[number - step][0] for step in (1, 2)] if several else []
            first = {} if number else {"first": True}
            shown = sorted([rule, *others])
            examples.append(
                (self.prompts.render("question", sentence=text, words=shown, **first), verdict)
            )
        return Request(
            self.prompts.render("question", **values),
            self.temperature,
            self.max_tokens,
            CHOICES if self.constrained else (),
            self.seed,
            examples=tuple(examples),
        )


def rule_steering(mode: AnswerMode, temperature: float, max_tokens: int, seed: int = 0) -> Steering:
    return RuleSteering(Prompts(built_in=_PROMPTS), mode, temperature, max_tokens, seed=seed)


def choice_in(reply: Reply) -> str | None:
    """None unless the reply is whole, and is nothing but a verdict."""
    return plain_choice(reply.text, CHOICES) if reply.finish_reason == STOP else None


def is_violation(reply: Reply) -> bool | None:
    return None if (choice := choice_in(reply)) is None else choice == "violated"
