"""The judges that the trained one is compared with. Their calls go through the reply store."""

from collections.abc import Callable, Sequence

from lscg.llm.answers import parse_probability
from lscg.llm.protocol import Engine, Request
from lscg.rules.prompted_judge import in_context
from lscg.rules.question import Chances, Question

_QUESTION = "Text: {text}\n\nRule: {rule}\n\nDoes the text violate the rule? Answer Yes or No."
# A model reads a batch's shared text once.
_QUESTIONS_PER_STEP = 64


def yes_or_no(questions: Sequence[Question]) -> list[Request]:
    """The whole model's own answer, with the text first, as the trained judge has it."""
    prompts = (_QUESTION.format(text=in_context(own), rule=own.rule) for own in questions)
    return [Request(prompt, 0.0, 4, ("Yes", "No"), weighed=True) for prompt in prompts]


class Baseline:
    """A store keeps only the chance of a violation, so the rest all counts as followed."""

    threshold = 0.5

    def __init__(self, engine: Engine, ask: Callable[[Sequence[Question]], list[Request]]) -> None:
        self._engine, self._ask = engine, ask

    def chances(self, questions: Sequence[Question]) -> list[Chances | str]:
        chances: list[Chances | str] = []
        for start in range(0, len(questions), _QUESTIONS_PER_STEP):
            requests = self._ask(questions[start : start + _QUESTIONS_PER_STEP])
            for _, reply in sorted(self._engine.generate(requests), key=lambda own: own[0]):
                chance = parse_probability(reply.text)
                chances.append(
                    "no probability" if chance is None else Chances(chance, 1 - chance, 0)
                )
        return chances
