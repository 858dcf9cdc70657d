"""Matching a text that arrives in chunks. The result does not depend on where they are cut."""

import gc
from heapq import merge
from itertools import filterfalse

from lscg.errors import LscgError
from lscg.words.entry import Match
from lscg.words.exemptions import Exemptions
from lscg.words.matcher import Matcher, Stretch
from lscg.words.tokens import adds_no_token, left_context, spell

# Bounds the memory that a long text takes.
_WINDOW = 1 << 20
_MAX_HELD = 1_000_000
_SHORT_CHUNK = 1_000
_MANY_MATCHES_FROM = 50_000


class Scanner:
    def __init__(
        self,
        banned: Matcher,
        allowed: Matcher | None,
        exemptions: Exemptions,
        *,
        eager: bool = False,
    ) -> None:
        """An eager scanner settles an unfinished word as soon as it can't become a match.

        An allowed entry with a note allows only the banned entry that the note names.
        """
        self.settled = 0
        """Every match that starts before this position has been returned."""
        self._banned = banned
        self._allowed = allowed
        self._exemptions = exemptions
        self._eager = eager
        self._context = ""
        self._held = ""
        self._held_from = 0
        self._allowed_until = 0
        self._replaced_until: dict[str, int] = {}

    def feed(self, chunk: str, *, final: bool = False) -> list[Match]:
        if not isinstance(chunk, str):
            raise TypeError(f"the text must be a str, not {type(chunk).__name__}")
        matches = []
        # Matches hold no cycles, yet making thousands sets off collections that double the time.
        if pauses := len(chunk) > _MANY_MATCHES_FROM and gc.isenabled():
            gc.disable()
        try:
            for start in range(0, len(chunk) or 1, _WINDOW):
                end = start + _WINDOW
                matches += self._advance(chunk[start:end], final and end >= len(chunk))
        finally:
            if pauses:
                gc.enable()
        return matches

    def _advance(self, chunk: str, final: bool) -> list[Match]:
        if len(self._held) > _MAX_HELD:
            raise LscgError(f"a word or phrase runs on for over {_MAX_HELD:,} characters")
        # Scanning again for each of a long run of these would take quadratic time.
        if self._held and not final and len(chunk) < _SHORT_CHUNK and adds_no_token(chunk):
            self._held += chunk
            return []
        text = self._context + self._held + chunk
        offset = self._held_from - len(self._context)
        stretch = Stretch(text, offset, len(self._context), final, self._eager)
        matches, self.settled = self._banned.scan(stretch)
        allowed: list[Match] = []
        resume = self.settled
        if self._allowed is not None and (matches or not final):
            allowed, allowed_undecided = self._allowed.scan(stretch)
            resume = min(resume, allowed_undecided)
        # The next scan starts at `resume`, and finds these again.
        while matches and matches[-1].start >= resume:
            self.settled = min(self.settled, matches.pop().start)
        if self._allowed is not None:
            allowed = [span for span in allowed if span.start < resume]
            matches = self._not_exempt(matches, [span for span in allowed if not span.note])
            matches = self._not_replaced(matches, [span for span in allowed if span.note])
        if self._exemptions:
            matches = list(filterfalse(self._exemptions.covers, matches))

        self._context = left_context(text[: resume - offset])
        self._held, self._held_from = text[resume - offset :], resume
        return matches

    def _not_replaced(self, matches: list[Match], replacements: list[Match]) -> list[Match]:
        kept, until = [], self._replaced_until
        # At one start, the replacements come first.
        for number, span in merge(
            ((0, span) for span in replacements),
            ((1, match) for match in matches),
            key=lambda pair: pair[1].start,
        ):
            if number == 0:
                until[span.note or ""] = span.end
            elif span.end > until.get(span.entry, 0):
                kept.append(span)
        return kept

    def _not_exempt(self, matches: list[Match], allowed: list[Match]) -> list[Match]:
        kept, passed = [], 0
        for match in matches:
            while passed < len(allowed) and allowed[passed].start < match.start:
                self._allowed_until = max(self._allowed_until, allowed[passed].end)
                passed += 1
            exempt, index = match.end <= self._allowed_until, passed
            while not exempt and index < len(allowed) and allowed[index].start == match.start:
                exempt = _exempts(allowed[index], match)
                index += 1
            if not exempt:
                kept.append(match)
        self._allowed_until = max([self._allowed_until, *(span.end for span in allowed)])
        return kept


def _exempts(allowed: Match, banned: Match) -> bool:
    """For two that start together. Allowing "glass" leaves a ban on "glasses" in force."""
    if allowed.end != banned.end:
        return allowed.end > banned.end
    return _is_literal(allowed) or not _is_literal(banned)


def _is_literal(match: Match) -> bool:
    return list(spell(match.text)) == list(spell(match.entry))
