"""A document after its repairs: the last check, and the masking of what that still finds."""

import re
from dataclasses import dataclass, replace

from lscg.documents.document import Document, Edit, applied, line_finder, lines_of
from lscg.documents.formats import TEXT
from lscg.documents.unhiding import all_matches, looks_like_json
from lscg.rewrite.outcome import OnFailure, Rewrite, Status
from lscg.words.masking import MASK
from lscg.words.wordlist import WordList

_NOT_PROSE = "the match is in code, an address or markup, which is never reworded"
# Outside prose, the gaps of a match may be a table's borders.
_BLOTTED = {True: re.compile(r"[^\r\n]"), False: re.compile(r"[^\r\n\t]")}


@dataclass(frozen=True)
class Revision:
    document: Document
    text: str
    causes: dict[int, str]
    """By line, from 0: why its prose may still hold a match."""
    scores: dict[int, float]
    """By line: the lowest score of a model's rewrite in it."""
    suggested: "Revision | None"
    """The same with the rewrites that scored too low, if there are any."""
    words: WordList
    allowed_lines: frozenset[int]

    def whole(self, on_failure: OnFailure) -> Rewrite:
        lines = self.by_line(on_failure)
        statuses = {line.status for line in lines}
        worst: tuple[Status, ...] = ("failed", "masked", "rewritten")
        other = self.suggested and self.suggested.whole("mask")
        return Rewrite(
            self.document.source,
            "".join(line.text for line in lines),
            next((status for status in worst if status in statuses), "unchanged"),
            "; ".join(dict.fromkeys(line.reason for line in lines if line.reason)) or None,
            min(self.scores.values(), default=None),
            other.text if other and other.status != "failed" else None,
        )

    def by_line(self, on_failure: OnFailure) -> list[Rewrite]:
        """One result for each line of the source, line end included."""
        lines = self._checked(on_failure)
        if self.suggested is None:
            return lines
        # Masked, so that a suggestion holds no match.
        others = self.suggested._checked("mask")
        pairs = zip(lines_of(self.text), lines_of(self.suggested.text), strict=True)
        return [
            replace(line, suggestion=other.text)
            if old != new and other.status != "failed"
            else line
            for line, other, (old, new) in zip(lines, others, pairs, strict=True)
        ]

    def _checked(self, on_failure: OnFailure) -> list[Rewrite]:
        """It checks the finished text, and trusts nothing that made it."""
        document = self._read(self.text)
        left, reasons = self._left(document), dict[int, str]()
        for _, _, lines, in_prose in left:
            for line in lines:
                cause = self.causes.get(line) if in_prose else None
                reasons.setdefault(line, cause or _NOT_PROSE)
        # Blotting out part of an allowed phrase exposes the rest of it.
        while on_failure == "mask" and (masked := self._masked(document, left)) != document.source:
            left = self._left(document := self._read(masked))
        failed = {line for _, _, lines, _ in left for line in lines}

        results = []
        pairs = zip(lines_of(self.document.source), lines_of(document.source), strict=True)
        for number, (source, text) in enumerate(pairs):
            status: Status = "unchanged" if text == source else "rewritten"
            reason = None
            if number in failed or number in reasons:
                status = "failed" if number in failed else "masked"
                reason = reasons.get(number, _NOT_PROSE)
            score = None if status == "unchanged" else self.scores.get(number)
            results.append(Rewrite(source, text, status, reason, score))
        return results

    def _read(self, text: str) -> Document:
        return (
            self.document
            if text == self.document.source
            else Document(text, self.document.format, limit=None)
        )

    def _left(self, document: Document) -> list[tuple[int, int, range, bool]]:
        """Each match's range, its lines, and whether it is in prose."""
        text, format_ = document.source, document.format
        is_json = format_.is_json or (format_ is TEXT and looks_like_json(text))
        spans = {match[:2]: True for match in document.matches(self.words)}
        anywhere = all_matches(text, self.words, is_json=is_json)
        if is_json and format_ is TEXT:
            anywhere += self.words.find(text)
        spans |= {match[:2]: False for match in anywhere if match[:2] not in spans}
        line_at = line_finder(text) if spans else int
        return [
            (start, end, range(line_at(start), line_at(end - 1) + 1), in_prose)
            for (start, end), in_prose in sorted(spans.items())
            if line_at(start) not in self.allowed_lines
        ]

    @staticmethod
    def _masked(document: Document, left: list[tuple[int, int, range, bool]]) -> str:
        edits, done = [], 0
        for start, end, _, in_prose in left:
            if end > done:
                start, done = max(start, done), end
                blot = _BLOTTED[in_prose or document.format is TEXT].sub(
                    MASK, document.source[start:end]
                )
                edits.append(Edit(start, end, blot))
        # Plain text has no structure that is worth a match.
        return (
            applied(document.source, edits)
            if document.format is TEXT
            else document.edited(edits)[0]
        )
