"""Repairing many sentences in rounds: cheap requests first, more only for those that still fail."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from lscg.errors import LscgError
from lscg.llm.protocol import Engine, Request
from lscg.rewrite.candidates import Candidates, Slot, Task
from lscg.rewrite.grammar import new_slips
from lscg.rewrite.meaning import Meaning
from lscg.rewrite.replacements import with_listed_replacements

# Leaves any candidate with a slip of grammar under the default `min_score`.
_PER_SLIP = 0.3

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    candidates: int = 2
    """Rewrites asked for in each round after the second."""
    rounds: int = 4
    """The last is only for sentences that would otherwise be masked, as it is slow for its gain."""
    temperature: float = 0.8
    """From the third round on. The first two are greedy."""
    seed: int = 0
    min_score: float | None = None
    """A rewrite under it is only suggested. None stands for the chooser's own."""

    def __post_init__(self) -> None:
        least = self.min_score
        if not (least is None or (isinstance(least, int | float) and 0 <= least <= 1)):
            raise LscgError(f"the least score must be a number from 0 to 1, not {least!r}")

    def least(self, meaning: Meaning) -> float:
        return max(meaning.passable, meaning.trusted if self.min_score is None else self.min_score)


@dataclass(frozen=True)
class Repair:
    text: str
    reason: str = ""
    """Why the text still holds a match."""
    score: float | None = None
    """Of the model's best candidate, which is the text or else the suggestion."""
    suggestion: str | None = None


def repair(
    tasks: Sequence[Task], engine: Engine, meaning: Callable[[], Meaning], settings: Settings
) -> list[Repair]:
    """`meaning` is called only once there is a candidate to score, as it may load a model."""
    searches = [Candidates(task, _after_list(task)) for task in tasks]
    unsolved = [search for search in searches if search.slots and not search.stopped]
    for number in range(settings.rounds):
        if not unsolved:
            break
        asked = [
            (search, slot, request)
            for search in unsolved
            for slot, request in _requests(search, number, meaning, settings)
        ]
        logger.info("round %d: asking about %d sentence(s)", number + 1, len(unsolved))
        requests = list(dict.fromkeys(request for _, _, request in asked))
        replies = {requests[position]: reply for position, reply in engine.generate(requests)}
        for search, slot, request in asked:
            search.read(replies[request], slot)
        trials = ((s, text) for s in unsolved for slot in s.slots for text in slot.trials.values())
        _score(trials, meaning)
        for search in unsolved:
            search.combine()
        _score(((search, text) for search in unsolved for text in search.passed), meaning)
        settle = 0 < number == settings.rounds - 2
        unsolved = [
            s for s in unsolved if not (s.stopped or _is_solved(s, meaning, settings, settle))
        ]
    return [_outcome(search, meaning, settings) for search in searches]


def _after_list(task: Task) -> str:
    replaced = with_listed_replacements(task.sentence, task.words)
    return replaced if replaced == task.sentence or task.fits(replaced) else task.sentence


def _requests(
    search: Candidates, number: int, meaning: Callable[[], Meaning], settings: Settings
) -> list[tuple[Slot | None, Request]]:
    rewrite = replace(search.ask_for_rewrite(), seed=settings.seed)
    if number == 0:
        return [(None, rewrite)]
    weak = [
        s for s in search.slots if not s.trials or search.best_score(s) < _share(search, meaning)
    ]
    asked: list[tuple[Slot | None, Request]] = [
        (slot, replace(search.ask_for_synonyms(slot), seed=settings.seed))
        for slot in weak or search.slots
    ]
    if number == 1:
        return [*asked, (None, rewrite)] if search.has_feedback else asked
    asked += [(None, rewrite)] * settings.candidates
    return [
        (slot, replace(request, temperature=settings.temperature, repeat=number * 1000 + index))
        for index, (slot, request) in enumerate(asked)
    ]


def _share(search: Candidates, meaning: Callable[[], Meaning]) -> float:
    """The score that each substitute needs alone for all of them together to be good."""
    return float(meaning().good ** (1 / len(search.slots)))


def _score(texts: Iterable[tuple[Candidates, str]], meaning: Callable[[], Meaning]) -> None:
    if new := [
        (search, text) for search, text in dict.fromkeys(texts) if text not in search.scores
    ]:
        scores = meaning().scores([(search.sentence, text) for search, text in new])
        for (search, text), score in zip(new, scores, strict=True):
            search.scores[text] = score * _PER_SLIP ** new_slips(search.sentence, text)


def _is_solved(
    search: Candidates, meaning: Callable[[], Meaning], settings: Settings, settle: bool
) -> bool:
    if (best := search.best) is None:
        return False
    return best[1] >= max(settings.least(meaning()), 0 if settle else meaning().good)


def _outcome(search: Candidates, meaning: Callable[[], Meaning], settings: Settings) -> Repair:
    if not search.scores:
        return Repair(search.sentence, search.objection if search.slots else "")
    best, least = search.best, settings.least(meaning())
    if best and best[1] >= least:
        return Repair(best[0], score=best[1])
    text = search.partly_repaired(max(least, meaning().good))
    if best and best[1] >= meaning().passable:
        reason = f"the best rewrite scores under {least:g}"
        return Repair(text, search.objection if search.stopped else reason, best[1], best[0])
    if best and not search.stopped:
        return Repair(text, "no clean rewrite kept the meaning")
    return Repair(text, search.objection)
