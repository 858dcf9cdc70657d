"""Rewriting whole texts: only sentences with a match change, and the layout stays."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from lscg.rewrite.candidates import Task
from lscg.rewrite.layout import Span, sentences_around
from lscg.rewrite.outcome import OnFailure, Rewrite, settle
from lscg.rewrite.passage import Passage
from lscg.rewrite.search import Repair
from lscg.rewrite.syntax import lines_of
from lscg.words.wordlist import WordList

Repairer = Callable[[Sequence[Task]], list[Repair]]

_NOT_PROSE = "the match is in code, an address or markup, which is never reworded"
_LAYOUT = "the rewrite does not fit the layout"
_AT_A_JOIN = "a rewrite forms a new match with the text beside it"
# Further than any likely phrase reaches into the sentence next door.
_CONTEXT = 200


@dataclass(frozen=True)
class _Site:
    """A sentence with a match, in its document."""

    document: str
    start: int
    end: int
    passage: Passage
    words: WordList

    def fits(self, plain: str) -> bool:
        """Whether a rewrite keeps the layout, and adds no match in its place."""
        new = self.passage.dressed(plain)
        if new is None:
            return False
        before = self.document[max(0, self.start - _CONTEXT) : self.start]
        after = self.document[self.end : self.end + _CONTEXT]
        old = self.document[self.start : self.end]
        had = {match.entry for match in self.words.find(before + old + after)}
        return all(match.entry in had for match in self.words.find(before + new + after))


@dataclass
class Revision:
    """A document after its repairs, which may have left matches."""

    source: str
    text: str
    words: WordList
    reasons: dict[int, str] = field(default_factory=dict)
    """By line number, from 0."""

    def whole(self, on_failure: OnFailure) -> Rewrite:
        reasons = dict.fromkeys(self.reasons.values())
        return settle(self.source, self.text, self.words, "; ".join(reasons), on_failure)

    def by_line(self, on_failure: OnFailure) -> list[Rewrite]:
        """One result for each line of the source, line end included."""
        whole = self.whole(on_failure)
        results = []
        pairs = zip(lines_of(self.source), lines_of(whole.text), strict=True)
        for number, (source, text) in enumerate(pairs):
            if number in self.reasons:
                results.append(Rewrite(source, text, whole.status, self.reasons[number]))
            else:
                results.append(
                    Rewrite(source, text, "rewritten" if text != source else "unchanged")
                )
        return results


def revise(
    documents: Sequence[str], words: WordList, repair: Repairer, *, unwrap: bool = True
) -> list[Revision]:
    """All the documents' sentences are repaired together, so that the engine can batch them."""
    sites = [_sites(document, words, unwrap) for document in documents]
    tasks = [Task(site.passage.plain, words, site.fits) for own in sites for site in own]
    repairs = iter(repair(tasks))
    return [
        _assembled(document, words, [(site, next(repairs)) for site in own])
        for document, own in zip(documents, sites, strict=True)
    ]


def _sites(document: str, words: WordList, unwrap: bool) -> list[_Site]:
    matches = [(match.start, match.end) for match in words.find(document)]
    spans = sentences_around(document, matches, unwrap=unwrap) if matches else []
    if cuts := [cut for span in spans for cut in _cuts_in_allowed(document, span, words)]:
        spans = sentences_around(document, matches + cuts, unwrap=unwrap)
    return [_Site(document, a, b, Passage(document[a:b]), words) for a, b in spans]


def _cuts_in_allowed(document: str, span: Span, words: WordList) -> Iterator[Span]:
    """The gaps beside a sentence that split an allowed phrase, whose half would seem banned."""
    start, end = span
    before, after = document[max(0, start - _CONTEXT) : start], document[end : end + _CONTEXT]

    def matches_inside(left: str, right: str) -> int:
        found = words.find(left + document[start:end] + right)
        return sum(len(left) <= match.start < len(left) + end - start for match in found)

    alone = matches_inside("", "")
    if matches_inside(before, "") < alone:
        yield start - len(before) + len(before.rstrip(" \t\r\n>")), start
    if matches_inside("", after) < alone:
        yield end, end + 1


def _assembled(document: str, words: WordList, repairs: list[tuple[_Site, Repair]]) -> Revision:
    parts, causes = [], []
    done = 0
    for site, repair in repairs:
        new = site.passage.dressed(repair.text)
        parts += [document[done : site.start], new or document[site.start : site.end]]
        causes += [_NOT_PROSE, repair.reason or (_NOT_PROSE if new else _LAYOUT)]
        done = site.end
    parts.append(document[done:])
    causes.append(_NOT_PROSE)

    revision = Revision(document, "".join(parts), words)
    part_ends = list(accumulate(map(len, parts)))
    line_ends = list(accumulate(map(len, lines_of(revision.text))))
    for match in words.find(revision.text):
        edges = (match.start, match.end - 1)
        first, last = (bisect_right(part_ends, at) for at in edges)
        top, bottom = (bisect_right(line_ends, at) for at in edges)
        for line in range(top, bottom + 1):
            revision.reasons.setdefault(line, causes[first] if first == last else _AT_A_JOIN)
    return revision
