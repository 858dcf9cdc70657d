"""The paper's Figure 1: answer under a shortlist, check against the pool, and revise."""

from dataclasses import dataclass, replace
from pathlib import Path

import jinja2

from lscg.errors import LscgError
from lscg.llm.answers import without_thinking
from lscg.llm.protocol import LENGTH, TOO_LONG, Request
from lscg.rewrite.documents import revise
from lscg.rewrite.models import Models
from lscg.rules.pool import RulePool, shortlists
from lscg.rules.rule import Rule, encodable
from lscg.rules.verdicts import Verdict, ask_verdicts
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
    """On `text`, for every rule that was shortlisted for the task or for a draft up to this one."""
    revisions: int
    """How many drafts came before this one."""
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
) -> Answer:
    """The draft with the fewest rules unresolved. A later failure keeps the drafts so far."""
    if not task.strip():
        raise LscgError("the task is empty")
    if revisions < 0 or max_tokens < 1:
        raise LscgError("revisions must be at least 0, and max_tokens at least 1")
    template = jinja2.Template(_TEMPLATE.read_text(encoding="utf-8"), trim_blocks=True)
    [rules] = shortlists(pool, [task], k)
    shortlist, drafts = tuple(rules), list[Answer]()
    draft, broken = None, list[str]()
    for number in range(revisions + 1):
        shown = [rules[rule] for rule in shortlist]
        prompt = template.render(task=encodable(task), rules=shown, draft=draft, broken=broken)
        temperature = _REVISION_TEMPERATURE if number else 0.0
        request = Request(prompt.strip(), temperature, max_tokens, repeat=number)
        [(_, reply)] = models.generate([request])
        if models.error or not (text := without_thinking(reply.text)):
            if drafts:
                break
            raise models.error or LscgError(_why_empty(reply.finish_reason))
        answer = Answer(text, shortlist, (), number, truncated=reply.finish_reason == LENGTH)
        # Before the check, so that the verdicts are about the text that is returned.
        answer = _without_words(answer, words, models) if words else answer
        rules |= shortlists(pool, [answer.text], k)[0]
        [verdicts] = ask_verdicts(models, [answer.text], [rules])
        drafts.append(replace(answer, verdicts=tuple(verdicts)))
        draft, broken = answer.text, [rules[v.rule] for v in verdicts if v.status == "violated"]
        if not broken:
            break
    return min(drafts, key=lambda own: (len(own.unresolved), own.masked, own.truncated))


def _without_words(answer: Answer, words: WordList, models: Models) -> Answer:
    [revision] = revise([answer.text], words, models.repair)
    rewrite = revision.whole("mask")
    if rewrite.status == "failed":
        raise LscgError(f"the answer can't be freed of forbidden words: {rewrite.reason}")
    return replace(answer, text=rewrite.text, masked=rewrite.status == "masked")


def _why_empty(finish_reason: str) -> str:
    causes = {
        TOO_LONG: "the task and its rules are too long for the model: shorten it, or lower k",
        LENGTH: "the model was cut off before it answered: raise the limit on tokens",
    }
    return causes.get(finish_reason, "the model gave an empty answer")
