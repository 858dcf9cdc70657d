"""The paper's Figure 1: answer under a shortlist, check against the pool, and revise."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path

import jinja2

from lscg.errors import LscgError
from lscg.llm.answers import without_thinking
from lscg.llm.protocol import LENGTH, REFUSED, TOO_LONG, Request
from lscg.rewrite.documents import revise
from lscg.rewrite.models import Models
from lscg.rules.cases import Case, Subject, under
from lscg.rules.judges import judge_for
from lscg.rules.pool import RulePool, Rules, shortlists
from lscg.rules.question import Turn
from lscg.rules.rule import Rule
from lscg.rules.verdicts import Verdict, ask_verdicts
from lscg.rules.wording import encodable
from lscg.words.wordlist import WordList

_TEMPLATE = Path(__file__).with_name("answer.j2")
# A first draft is the model's best guess. A revision must be free to differ from it.
_REVISION_TEMPERATURE = 0.4


@dataclass(frozen=True)
class Answer:
    text: str
    shortlist: tuple[Rule, ...]
    """The rules that the first draft was written under."""
    verdicts: tuple[Verdict, ...]
    """On `text`, for every rule that was shortlisted for the task or for any draft."""
    revisions: int
    """How many were tried. `text` is the best draft, which need not be the last."""
    masked: bool = False
    """A forbidden word could not be reworded, and is blotted out."""
    truncated: bool = False

    @property
    def unresolved(self) -> tuple[Verdict, ...]:
        return tuple(verdict for verdict in self.verdicts if verdict.status != "satisfied")


def write_answer(
    task: str,
    pool: RulePool,
    models: Models,
    *,
    k: int,
    words: WordList | None,
    revisions: int,
    max_tokens: int,
    threshold: float | None = None,
) -> Answer:
    """The draft with the fewest rules unresolved. A later failure keeps the drafts so far."""
    if not task.strip():
        raise LscgError("the task is empty")
    if revisions < 0 or max_tokens < 1:
        raise LscgError("revisions must be at least 0, and max_tokens at least 1")
    template = jinja2.Template(_TEMPLATE.read_text(encoding="utf-8"), trim_blocks=True)
    [rules] = shortlists(pool, [task], k)
    # The trained judge has learnt to judge a reply after its request, and a prompted one has not.
    before = (Turn("user", encodable(task)),) if models.is_default else None
    judge = partial(ask_verdicts, judge_for(pool, models), threshold=threshold)
    shortlist, drafts = tuple(rules), list[Answer]()
    for number in range(revisions + 1):
        broken = [[own.rule for own in d.verdicts if own.status == "violated"] for d in drafts]
        if drafts and not broken[-1]:
            break
        prompt = template.render(
            task=encodable(task),
            # With every rule broken so far, or a revision may go back to an earlier mistake.
            rules=[rules[rule] for rule in dict.fromkeys(chain(shortlist, *broken))],
            draft=drafts[-1].text if drafts else None,
            broken=[rules[rule] for rule in broken[-1]] if drafts else [],
        )
        temperature = _REVISION_TEMPERATURE if number else 0.0
        request = Request(prompt.strip(), temperature, max_tokens, repeat=number)
        [(_, reply)] = models.generate([request])
        # One kind of line end, so that printing can't join a forbidden phrase.
        text = "\n".join(without_thinking(reply.text).splitlines())
        if models.error or not text:
            if drafts:
                break
            raise models.error or LscgError(_why_empty(reply.finish_reason))
        answer = Answer(text, shortlist, (), 0, truncated=reply.finish_reason == LENGTH)
        # Before the check, so that the verdicts are about the text that is returned.
        answer = _without_words(answer, words, models) if words else answer
        rules |= shortlists(pool, [answer.text], k)[0]
        drafts = _judged([*drafts, answer], rules, before, judge)
    best = min(drafts, key=lambda own: (len(own.unresolved), own.masked, own.truncated))
    return replace(best, revisions=len(drafts) - 1)


def _judged(
    drafts: list[Answer],
    rules: Rules,
    before: tuple[Turn, ...] | None,
    judge: Callable[[list[Case]], list[list[Verdict]]],
) -> list[Answer]:
    """Each draft with a verdict on every rule so far, so that all are compared on the same."""
    lacking = [dict(list(rules.items())[len(draft.verdicts) :]) for draft in drafts]
    verdicts = judge(
        [under(own, Subject(d.text, before)) for d, own in zip(drafts, lacking, strict=True)]
    )
    return [
        replace(draft, verdicts=(*draft.verdicts, *new))
        for draft, new in zip(drafts, verdicts, strict=True)
    ]


def _without_words(answer: Answer, words: WordList, models: Models) -> Answer:
    [revision] = revise([answer.text], words, models.repair)
    rewrite = revision.whole("mask")
    if rewrite.status == "failed":
        raise LscgError(f"the answer can't be freed of forbidden words: {rewrite.reason}")
    return replace(answer, text=rewrite.text, masked=rewrite.status == "masked")


def _why_empty(finish_reason: str) -> str:
    causes = {
        TOO_LONG: "the task and its rules are too long for the model: shorten it, or lower k",
        REFUSED: "the server refused this task",
        LENGTH: "the model was cut off before it answered: raise the limit on tokens",
    }
    return causes.get(finish_reason, "the model gave an empty answer")
