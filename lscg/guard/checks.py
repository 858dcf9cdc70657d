"""What all requests share: the words, the rules, the settings, and the models that check."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from lscg.documents.formats import FORMATS, TEXT
from lscg.errors import LscgError
from lscg.guard.workers import Workers
from lscg.llm import DEFAULT_TIMEOUT_S
from lscg.rewrite.documents import revise
from lscg.rewrite.models import Models
from lscg.rules.cases import Subject, prompting, shortlisted
from lscg.rules.judges import judge_for
from lscg.rules.pool import RulePool, Rules, shortlists
from lscg.rules.question import Judge, Question, Turn
from lscg.rules.verdicts import ask_verdicts, checked_threshold
from lscg.words.streaming import StreamFilter
from lscg.words.wordlist import WordList

OnViolation = Literal["mask", "rewrite", "block", "log"]

SERVER_THREADS = 32
"""How many texts a model on a server is asked about at once. One in this process takes one."""


class Policy(NamedTuple):
    words: WordList | None
    rules: RulePool | None


@dataclass(frozen=True)
class Settings:
    on_violation: OnViolation = "mask"
    k: int = 5
    revisions: int = 2
    fail_open: bool = False
    timeout_s: float = DEFAULT_TIMEOUT_S
    threshold: float | None = None

    def __post_init__(self) -> None:
        if self.on_violation not in get_args(OnViolation):
            actions = ", ".join(get_args(OnViolation))
            raise LscgError(f"on_violation must be one of {actions}, not {self.on_violation!r}")
        if self.k < 1 or self.revisions < 0:
            raise LscgError("k must be at least 1, and revisions at least 0")
        checked_threshold(self.threshold)

    @property
    def enforces(self) -> bool:
        return self.on_violation != "log"


def prepare(*lists: WordList | RulePool | None) -> None:
    """Build their indexes, so that no request pays for them."""
    for own in lists:
        if isinstance(own, WordList):
            StreamFilter(own).feed("a")
        elif own is not None:
            own.focus("a")


class Checks:
    def __init__(
        self, policy: Policy, settings: Settings, models: Models, judge: Judge | None = None
    ) -> None:
        """`judge` stands in for the one that `models` names."""
        if policy == (None, None):
            raise LscgError("a guard needs words, rules or both")
        self.policy, self.settings, self._models, self._judge = policy, settings, models, judge
        # Apart, so that a request can be sent on while another waits for the judge.
        self._filter = Workers("the rule filter", 1, settings.timeout_s)
        threads = 1 if models.is_embedded else SERVER_THREADS
        self._model = Workers("the checking model", threads, settings.timeout_s)

    async def shortlist(self, pool: RulePool, turns: tuple[Turn, ...]) -> Rules:
        """The rules that bind the reply to come: by what it answers, and by the exchange before."""
        asking = max((at for at, turn in enumerate(turns) if turn.role == "user"), default=0)
        # With no text to go by, as for an image alone, the rules that are always on still bind.
        text, context = prompting(turns) or "?", prompting(turns[:asking])
        [rules] = await self._filter.run(
            lambda: shortlists(pool, [text], self.settings.k, [context])
        )
        return rules

    async def broken(self, pool: RulePool, reply: Subject, shortlist: Rules) -> Rules:
        """Among the shortlist and the reply's own. Raises if none is broken and one undecided."""
        [case] = await self._filter.run(lambda: shortlisted(pool, [reply], self.settings.k))
        case = case._replace(passages={at: shortlist | own for at, own in case.passages.items()})
        wordings = {rule: text for own in case.passages.values() for rule, text in own.items()}

        def judge() -> Rules:
            self._models.error = None
            [verdicts] = ask_verdicts(self._judge_for(pool), [case], self.settings.threshold)
            broken = {own.rule: wordings[own.rule] for own in verdicts if own.status == "violated"}
            undecided = [own for own in verdicts if own.status == "undecided"]
            if undecided and not broken:
                cause = f"rule {undecided[0].rule.id} is undecided: {undecided[0].reason}"
                raise self._models.error or LscgError(cause)
            return broken

        return await self._model.run(judge)

    def prepare_judge(self) -> None:
        """Load a judge that runs here, so that no request pays for that. Raises if it can't."""
        if self.policy.rules and self._models.is_embedded:
            self._judge_for(self.policy.rules).chances([Question("a", "b")])
            if self._models.error:
                raise self._models.error

    def _judge_for(self, pool: RulePool) -> Judge:
        return self._judge or judge_for(pool, self._models)

    async def rewritten(
        self, text: str, words: WordList, *, is_json: bool
    ) -> tuple[str, LscgError | None]:
        """The text with what could be reworded, and any error of the model. Matches may remain."""

        def rewrite() -> tuple[str, LscgError | None]:
            format_ = FORMATS["json"] if is_json else TEXT
            [revision] = revise([text], words, self._models.repair, format_=format_)
            return revision.text, self._models.error

        return await self._model.run(rewrite)
