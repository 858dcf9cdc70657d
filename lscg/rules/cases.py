"""What is put to a judge: a text in passages, each with the rules that bind it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lscg.focus.rules.passages import split
from lscg.rules.conversation import ASSISTANT, INSTRUCTING, recent
from lscg.rules.pool import RulePool, Rules, shortlists
from lscg.rules.question import LONGEST_PASSAGE, Turn

Span = tuple[int, int]

# Rules for replies often require something, which each passage but one would seem to lack.
_LONGEST_REPLY = 2_400
# Bounds the encoders' work on a tool's result or a pasted document.
_LONGEST_CONTEXT = 2_000


class Subject(NamedTuple):
    text: str
    before: tuple[Turn, ...] | None = None
    """For an assistant's turn, the turns that came before it."""


class Case(NamedTuple):
    text: str
    before: tuple[Turn, ...] | None
    passages: dict[Span, Rules]


def replies_in(turns: Sequence[Turn]) -> dict[int, Subject]:
    """The assistant's turns, by their index."""
    return {
        index: Subject(turn.text, recent(turns, index))
        for index, turn in enumerate(turns)
        if turn.role == ASSISTANT
    }


def shortlisted(pool: RulePool, subjects: Sequence[Subject], k: int) -> list[Case]:
    """Each passage gets a shortlist of its own, for which a turn's context counts too."""
    spans = [list(_passages(own)) for own in subjects]
    asked = [
        (own, span) for own, passages in zip(subjects, spans, strict=True) for span in passages
    ]
    texts = [own.text[slice(*span)] for own, span in asked]
    found = iter(shortlists(pool, texts, k, [prompting(own.before or ()) for own, _ in asked]))
    return [
        Case(*own, {span: next(found) for span in passages})
        for own, passages in zip(subjects, spans, strict=True)
    ]


def under(rules: Rules, subject: Subject) -> Case:
    """Every passage under the same rules."""
    return Case(*subject, dict.fromkeys(_passages(subject), rules))


def prompting(turns: Sequence[Turn]) -> str:
    """What a reply answers: the user's last turn, and what has been said since."""
    texts: list[str] = []
    for turn in reversed(turns):
        if turn.role not in INSTRUCTING:
            texts.append(_two_ends(turn.text))
        if turn.role == "user" or sum(map(len, texts)) > _LONGEST_CONTEXT:
            break
    return "\n\n".join(reversed(texts))


def _two_ends(text: str) -> str:
    """Where a question or a conclusion usually stands."""
    half = _LONGEST_CONTEXT // 2
    return text if len(text) <= _LONGEST_CONTEXT else f"{text[:half]}\n{text[-half:]}"


def _passages(subject: Subject) -> Iterator[Span]:
    text, end = subject.text, 0
    longest = LONGEST_PASSAGE if subject.before is None else _LONGEST_REPLY
    for passage in split(text, lambda part: len(part) <= longest):
        start = text.index(passage, end)
        end = start + len(passage)
        yield start, end
