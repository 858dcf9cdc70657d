"""One sentence's search: what to ask next, and which candidates pass the checks."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import product

from lscg.llm.protocol import LENGTH, REFUSED, TOO_LONG, Reply, Request
from lscg.rewrite.asking import rewrite_request, synonyms_request
from lscg.rewrite.dodges import disguised
from lscg.rewrite.facts import GRAMMAR_WORDS, changed_fact, lost_words
from lscg.rewrite.inflection import fitted_synonym
from lscg.rewrite.replies import read_sentence, read_synonyms, substitutes
from lscg.rewrite.splicing import outermost, splice
from lscg.words.normalise import sentence_key, words_of
from lscg.words.wordlist import Match, WordList

UNANSWERED = "unanswered"
"""The finish reason of a reply that stands in for an engine's error, and holds its message."""

_NOTHING = "the model proposed nothing"
_CUT_OFF = "the model ran out of tokens before it answered; if it reasons first, turn that off"
_TOO_LONG = "the sentence is too long for the model"
_REFUSED = "the server refused this sentence"
_NO_SUCH_FORM = "the list's spelling does not suit this form, which may be another word"
# Documents are cut far shorter, so only text without spaces, such as encoded data, gets here.
_MOST_CHARACTERS = 1500
_MOST_REFUSED = 8
_COMBINATIONS = 4
# Of two rewrites that mean the same, the one that leaves the author's other words alone wins.
_PER_LOST_WORD = 0.9
_POOR = 0.2
_DOUBLED = re.compile(r"\b(\w+) \1\b", re.IGNORECASE)


@dataclass(frozen=True)
class Task:
    sentence: str
    words: WordList
    fits: Callable[[str], bool] = lambda _: True
    """Whether a candidate can take the sentence's place in its document."""


@dataclass
class Slot:
    """A match, and the substitutes proposed for it."""

    match: Match
    trials: dict[str, str] = field(default_factory=dict)
    """For each usable substitute, the sentence with only this match replaced."""
    refused: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)
    """The words of the list that substitutes held."""


class Candidates:
    def __init__(self, task: Task, sentence: str) -> None:
        """`sentence` is the task's, after the list's own replacements."""
        self.sentence = sentence
        self.slots = [Slot(match) for match in outermost(task.words.find(sentence))]
        self.passed: list[str] = []
        self.scores: dict[str, float] = {}
        """Of passed candidates and of trials. The search fills it in."""
        self.stopped = len(sentence) > _MOST_CHARACTERS
        self.objection = _TOO_LONG if self.stopped else _NOTHING
        if self.slots and all(_asks_for_a_spelling(slot.match) for slot in self.slots):
            self.stopped, self.objection = True, _NO_SUCH_FORM
        self._task = task
        self._rest = task.words.mask(sentence, mask=" ")
        self._refused: list[str] = []

    @property
    def best(self) -> tuple[str, float] | None:
        scored = (
            (text, self.scores[text] * _PER_LOST_WORD ** lost_words(self._rest, text))
            for text in self.passed
        )
        return max(scored, key=lambda pair: pair[1], default=None)

    @property
    def has_feedback(self) -> bool:
        return bool(self._refused)

    def ask_for_rewrite(self) -> Request:
        matches = [slot.match for slot in self.slots]
        refused = list(dict.fromkeys(self._refused))[-_MOST_REFUSED:]
        own = [text for match in matches for text in (match.text, match.entry)]
        known = [word for slot in self.slots for word in slot.forbidden]
        poor = [
            substitute
            for slot in self.slots
            for substitute, trial in slot.trials.items()
            if self.scores[trial] < _POOR
        ]
        return rewrite_request(
            self.sentence, matches, refused, own + refused + known + self._unused(poor)
        )

    def ask_for_synonyms(self, slot: Slot) -> Request:
        # Banning what was tried makes the model think of something else.
        tried = self._unused([*slot.refused, *slot.trials])
        banned = [slot.match.text, slot.match.entry, *slot.forbidden, *tried]
        return synonyms_request(self.sentence, slot.match, banned)

    def read(self, reply: Reply, slot: Slot | None) -> None:
        """Take in the reply to a request for the slot's synonyms, or else for a rewrite."""
        if reply.finish_reason in (TOO_LONG, REFUSED, UNANSWERED):
            self.stopped = True
            self.objection = reply.text or (
                _REFUSED if reply.finish_reason == REFUSED else _TOO_LONG
            )
        elif slot:
            before = self.sentence[: slot.match.start]
            for synonym in read_synonyms(reply):
                self._try(slot, fitted_synonym(synonym, found=slot.match.text, before=before))
        elif text := read_sentence(reply, self.sentence):
            self._consider(text)
            self._refused += [match.text for match in self._new_matches(text)]
            # Even a rejected rewrite may have a good word for one of the matches.
            found = substitutes(self.sentence, [slot.match for slot in self.slots], text)
            for own in self.slots:
                if own.match in found:
                    self._try(own, found[own.match])
        elif reply.finish_reason == LENGTH and self.objection == _NOTHING:
            self.objection = _CUT_OFF

    def combine(self) -> None:
        """Put the best substitutes together, once their trials have scores."""
        for choice in self._choices():
            text = self.sentence
            for slot, substitute in reversed(list(zip(self.slots, choice, strict=True))):
                text = splice(text, slot.match, substitute)
            self._consider(text)

    def partly_repaired(self, least: float) -> str:
        """With the substitutes that score at least this, so that fewer words need masking."""
        text = self.sentence
        for slot in reversed(self.slots):
            if slot.trials and self.best_score(slot) >= least:
                best = max(slot.trials, key=lambda substitute: self.scores[slot.trials[substitute]])
                text = splice(text, slot.match, best)
        # With no match left it would pass as clean, though `combine` has found it wanting.
        return text if self._task.words.find(text) and self._task.fits(text) else self.sentence

    def best_score(self, slot: Slot) -> float:
        return max((self.scores.get(text, 0.0) for text in slot.trials.values()), default=0.0)

    def _choices(self) -> Iterator[tuple[str, ...]]:
        """One substitute for each slot, by the sum of their scores."""
        beam: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]
        for slot in self.slots:
            longer = (
                (total + self.scores[trial], (*chosen, substitute))
                for (total, chosen), (substitute, trial) in product(beam, slot.trials.items())
            )
            beam = sorted(longer, key=lambda pair: -pair[0])[:_COMBINATIONS]
        return (chosen for _, chosen in beam)

    def _unused(self, phrases: list[str]) -> list[str]:
        """Those that can be banned without banning a word of the sentence."""
        own = set(words_of(self.sentence)) | GRAMMAR_WORDS
        return [phrase for phrase in phrases if not own.issuperset(words_of(phrase))]

    def _try(self, slot: Slot, substitute: str) -> None:
        trial = splice(self.sentence, slot.match, substitute)
        if matches := self._task.words.find(substitute):
            slot.forbidden += [match.text for match in matches]
        elif self._unfaithful(trial):
            slot.refused.append(substitute)
        else:
            slot.trials[substitute] = trial

    def _new_matches(self, text: str) -> list[Match]:
        own = {slot.match.entry for slot in self.slots}
        return [match for match in self._task.words.find(text) if match.entry not in own]

    def _consider(self, text: str) -> None:
        if text in self.passed:
            return
        if matches := self._task.words.find(text):
            self.objection = f'the model\'s rewrite holds "{matches[0].text}"'
        elif objection := self._unfaithful(text):
            self.objection = f"the model's rewrite {objection}"
        elif not self._task.fits(text):
            self.objection = "the model's rewrite does not fit the text around it"
        else:
            self.passed.append(text)

    def _unfaithful(self, text: str) -> str | None:
        if dodge := disguised(self.sentence, text, self._task.words):
            return f"has {dodge!r}, which is no plain word or only disguises a banned one"
        if len(_DOUBLED.findall(text)) > len(_DOUBLED.findall(self.sentence)):
            return "says a word twice in a row"
        fact = changed_fact(self.sentence, text, self._task.words)
        return fact and f"changes {fact}"


def _asks_for_a_spelling(match: Match) -> bool:
    """The entry "file name -> filename" wants no synonym for "the file named notes"."""
    entry, new, text = map(sentence_key, (match.entry, match.replacement or "", match.text))
    return entry == new != text
