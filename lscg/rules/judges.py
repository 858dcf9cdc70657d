"""Choosing the judge: the trained one, unless the user names a model or a server."""

from collections.abc import Sequence

from lscg.errors import LscgError
from lscg.rewrite.models import Models
from lscg.rules.pool import RulePool, head_of
from lscg.rules.prompted_judge import PromptedJudge
from lscg.rules.question import Chances, Judge, Question


def judge_for(pool: RulePool, models: Models) -> Judge:
    """Whichever it is, its first error is kept in `models`, and leaves the rules undecided."""
    return _DefaultJudge(pool, models) if models.is_default else PromptedJudge(models)


class _DefaultJudge:
    def __init__(self, pool: RulePool, models: Models) -> None:
        self._pool, self._models = pool, models

    @property
    def threshold(self) -> float:
        return self._trained.threshold

    def chances(self, questions: Sequence[Question]) -> list[Chances | str]:
        trained = self._trained
        try:
            if not self._models.error:
                return trained.chances(questions)
        except LscgError as error:
            self._models.error = error
        return ["no answer"] * len(questions)

    @property
    def _trained(self) -> Judge:
        from lscg.rules.judge.trained import TrainedJudge

        return TrainedJudge(head_of(self._pool))
