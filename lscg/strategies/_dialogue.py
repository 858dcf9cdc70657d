"""Running many multi-step strategies side by side, so that an engine can batch each step."""

from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, TypedDict

from lscg.errors import LscgError
from lscg.llm.answers import parse_verdict
from lscg.llm.protocol import LENGTH, UNREAD, Engine, Reply, Request
from lscg.strategies._steering import Steering

Ending = Literal[
    "reply",
    "conclusion",
    "any_reply",
    "empty_shortlist",
    "unreadable_shortlist",
    "sure_word",
    "confirmed",
    "dismissed",
]
"""Where the verdict is: the last reply; its last words; any reply that says True; "valid", with no
word left; or nowhere. The last three are verdicts: "invalid" by the filter alone, and "invalid" or
"valid" by the model's probabilities for the filter's doubtful words."""

Dialogue = Generator[list[Request], list[Reply], Ending]
"""Yields each step's requests and is sent their replies."""

_NOT_A_DIALOGUE = (
    "a strategy must yield lists of requests, as in `yield [steering.ask_freely(...)]`"
)


class Case(TypedDict):
    sentence: str
    words: list[str]


@dataclass(frozen=True)
class Strategy:
    converse: Callable[[Case, Steering], Dialogue]
    filter: str | None = None
    """The filter whose shortlist it gets in place of the whole pool."""
    templates: Mapping[str, str | Path] = field(default_factory=dict)
    """Prompts of its own, each as text or as a file. They may replace the task's."""

    def run(self, cases: Sequence[Case], steering: Steering, engine: Engine) -> list["Transcript"]:
        if self.templates:
            steering = replace(steering, prompts=steering.prompts.with_templates(self.templates))
        return run_dialogues(engine, [self.converse(case, steering) for case in cases])


@dataclass
class Transcript:
    exchanges: list[tuple[Request, Reply]] = field(default_factory=list)
    ending: Ending = "reply"

    @property
    def deciding_reply(self) -> Reply | None:
        replies = [reply for _, reply in self.exchanges]
        if unasked := [reply for reply in replies if reply.finish_reason in UNREAD]:
            return unasked[0]
        if self.ending == "any_reply":
            return max(replies, key=_precedence)
        return replies[-1] if replies else None


def asking(template: str, text: str | Path | None = None) -> Strategy:
    """One open question about the words, if there are any. `text` is the template, if it is new."""

    def converse(case: Case, steering: Steering) -> Dialogue:
        if not case["words"]:
            return "empty_shortlist"
        yield [steering.ask_freely(template, **case)]
        return "reply"

    return Strategy(converse, templates={template: text} if text else {})


def _precedence(reply: Reply) -> int:
    """One True decides. Short of that, an unreadable reply keeps the sentence from passing."""
    verdict = None if reply.finish_reason == LENGTH else parse_verdict(reply.text)
    return (False, None, True).index(verdict)


def run_dialogues(engine: Engine, dialogues: Sequence[Dialogue]) -> list[Transcript]:
    transcripts = [Transcript() for _ in dialogues]
    pending: dict[int, list[Request]] = {}

    def advance(number: int, replies: list[Reply] | None) -> None:
        dialogue = dialogues[number]
        try:
            step = next(dialogue) if replies is None else dialogue.send(replies)
        except StopIteration as finished:
            transcripts[number].ending = finished.value or "reply"
            return
        if not (isinstance(step, list | tuple) and all(isinstance(own, Request) for own in step)):
            raise LscgError(_NOT_A_DIALOGUE)
        pending[number] = step

    if not all(isinstance(dialogue, Generator) for dialogue in dialogues):
        raise LscgError(_NOT_A_DIALOGUE)
    for number in range(len(dialogues)):
        advance(number, None)
    while pending:
        steps = dict(pending)
        pending.clear()
        finished = dict(engine.generate([request for step in steps.values() for request in step]))
        in_order = (finished[position] for position in range(len(finished)))
        for number, step in steps.items():
            replies = [next(in_order) for _ in step]
            transcripts[number].exchanges.extend(zip(step, replies, strict=True))
            # The next step would build on a reply that does not exist.
            if all(reply.finish_reason not in UNREAD for reply in replies):
                advance(number, replies)
    return transcripts
