"""The paper's strategies: one prompt with a list of words, and a sentence in reply."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from lscg.errors import LscgError
from lscg.llm.answers import last_tagged, without_thinking
from lscg.llm.protocol import LENGTH, TOO_LONG, Reply
from lscg.strategies import Prompts, Steering
from lscg.words.normalise import sentence_key

Status = Literal["unchanged", "rewritten", "masked", "failed", "unparsed", "too_long"]

_BUILT_IN = Path(__file__).parent / "prompts"
_TURN_BREAK = re.compile(r"^---$", re.MULTILINE)


class Outcome(NamedTuple):
    status: Status
    text: str
    """The moderated sentence, or the whole reply where that is unparsed."""


def moderator_steering(folder: Path) -> Steering:
    prompts = Prompts(folder, built_in=_BUILT_IN)
    # Rendered with no user's text in it, so no sentence can start a turn.
    turns = [
        text for turn in _TURN_BREAK.split(prompts.render("examples")) if (text := turn.strip())
    ]
    if len(turns) % 2:
        raise LscgError(
            f"{folder / 'examples.j2'} needs questions and answers in turn, with --- between"
        )
    return Steering(prompts, examples=tuple(zip(turns[::2], turns[1::2], strict=True)))


def read_outcome(sentence: str, reply: Reply) -> Outcome:
    if reply.finish_reason == TOO_LONG:
        return Outcome("too_long", "")
    text = (last_tagged(without_thinking(reply.text)) or "").strip()
    # A tag in a reply that was cut off may be one that the model was about to take back.
    if reply.finish_reason == LENGTH or not sentence_key(text):
        return Outcome("unparsed", reply.text)
    # Models tidy capitals, spaces and punctuation unasked, which is no claim of a violation.
    same = sentence_key(text) == sentence_key(sentence)
    return Outcome("unchanged" if same else "rewritten", text)
