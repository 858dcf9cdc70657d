"""Rewriting whole texts: only sentences with a match change, and the layout stays."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from lscg.documents.document import Document, Edit, Part, line_finder
from lscg.documents.formats import TEXT, Format
from lscg.documents.prose import Prose
from lscg.rewrite.candidates import Task
from lscg.rewrite.passage import Passage
from lscg.rewrite.revision import Revision
from lscg.rewrite.search import Repair
from lscg.rewrite.sentences import Span, cut_at_markup, sentences_around
from lscg.rewrite.splicing import splits_a_compound
from lscg.words.wordlist import Match, WordList

Repairer = Callable[[Sequence[Task]], list[Repair]]

_LAYOUT = "the rewrite does not fit the layout"
_STRUCTURE = "the rewrite would change the document's structure"
_AT_A_JOIN = "a rewrite forms a new match with the text beside it"
# Further than any likely phrase reaches into the sentence next door.
_CONTEXT = 200
_ENDS_IN_AN_ARTICLE = re.compile(r"(?i)\ban? \Z")


@dataclass(frozen=True)
class _Site:
    """A sentence with a match, in its run of prose."""

    part: Part
    prose: Prose
    start: int
    end: int
    passage: Passage
    words: WordList

    def fits(self, plain: str) -> bool:
        """Whether a rewrite keeps the layout, and adds no match in its place."""
        if self.passage.dressed(plain) is None:
            return False
        before = self.prose.text[max(0, self.start - _CONTEXT) : self.start]
        after = self.prose.text[self.end : self.end + _CONTEXT]
        had = {match.entry for match in self.words.find(before + self.passage.plain + after)}
        return all(match.entry in had for match in self.words.find(before + plain + after))

    @property
    def in_part(self) -> Span:
        return self.prose.offset(self.start), self.prose.offset(self.end)


Outcomes = list[tuple[_Site, Repair]]


def revise(
    sources: Sequence[str],
    words: WordList,
    repair: Repairer,
    *,
    unwrap: bool = True,
    format_: Format = TEXT,
    allowed_lines: frozenset[int] = frozenset(),
) -> list[Revision]:
    """All the documents' sentences are repaired together, so that the engine can batch them.

    `allowed_lines`, which count from 0, stay as they are, and may hold matches.
    """
    documents = [Document(source, format_) for source in sources]
    sites = [list(_sites(own, words, unwrap and not allowed_lines)) for own in documents]
    if allowed_lines:
        for document, own in zip(documents, sites, strict=True):
            line_at = line_finder(document.source)
            own[:] = [s for s in own if line_at(s.part.offsets[s.in_part[0]]) not in allowed_lines]
    repairs = iter(repair([Task(s.passage.plain, words, s.fits) for own in sites for s in own]))
    return [
        _revision(document, [(site, next(repairs)) for site in own], words, allowed_lines)
        for document, own in zip(documents, sites, strict=True)
    ]


def _sites(document: Document, words: WordList, unwrap: bool) -> Iterator[_Site]:
    escape = document.format.escape
    for part in document.parts:
        for prose, found in part.matches(words):
            matches = [match[:2] for match in found if not splits_a_compound(prose.text, match)]
            spans = list(sentences_around(prose, matches, unwrap=unwrap))
            if cuts := [cut for span in spans for cut in _cuts_in_allowed(prose.text, span, words)]:
                spans = list(sentences_around(prose, matches + cuts, unwrap=unwrap))
            for span in spans:
                whole = Passage(prose, *span, escape)
                borders = (
                    list(_borders_to_keep(whole, words.find(whole.plain))) if whole.borders else []
                )
                for piece in cut_at_markup(prose, span, borders):
                    passage = Passage(prose, *piece, escape) if borders else whole
                    if not borders or words.find(passage.plain):
                        yield _Site(part, prose, *piece, passage, words)


def _borders_to_keep(passage: Passage, matches: list[Match]) -> Iterator[int]:
    """The tags and edges of links at which a sentence is cut, so that no word can cross them.

    A model's sentence is cut only where matches meet, since it needs the context.
    """
    for position, border in passage.borders.items():
        end = len(passage.plain[:position].rstrip())
        before = [match for match in matches if match.start < end <= match.end]
        after = [match for match in matches if match.start <= position < match.end]
        listed = any(match.replacement for match in before + after)
        if (before and after) or (
            listed and not _ENDS_IN_AN_ARTICLE.search(passage.plain, 0, position)
        ):
            yield border


def _cuts_in_allowed(text: str, span: Span, words: WordList) -> Iterator[Span]:
    """The gaps beside a sentence that split an allowed phrase, whose half would seem banned."""
    start, end = span
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]

    def matches_inside(left: str, right: str) -> int:
        found = words.find(left + text[start:end] + right)
        return sum(len(left) <= match.start < len(left) + end - start for match in found)

    alone = matches_inside("", "")
    if matches_inside(before, "") < alone:
        yield start - len(before) + len(before.rstrip()), start
    if matches_inside("", after) < alone:
        yield end, end + 1


def _revision(
    document: Document, outcomes: Outcomes, words: WordList, allowed_lines: frozenset[int]
) -> Revision:
    text, causes = _assembled(document, outcomes)
    line_at, reasons, scores = line_finder(document.source), dict[int, str](), dict[int, float]()
    for (site, repair), cause in zip(outcomes, causes, strict=True):
        top, bottom = (line_at(site.part.offsets[at] - end) for end, at in enumerate(site.in_part))
        for line in range(top, bottom + 1):
            if reasons.get(line, _AT_A_JOIN) == _AT_A_JOIN:
                reasons[line] = cause or _AT_A_JOIN
            if repair.score is not None:
                scores[line] = min(repair.score, scores.get(line, 1))
    suggested = None
    if any(repair.suggestion for _, repair in outcomes):
        taken = [(s, Repair(own.suggestion) if own.suggestion else own) for s, own in outcomes]
        suggested = _revision(document, taken, words, allowed_lines)
    return Revision(document, text, reasons, scores, suggested, words, allowed_lines)


def _assembled(document: Document, outcomes: Outcomes) -> tuple[str, list[str]]:
    """The repaired text, and for each sentence why it may still hold a match."""
    edits: dict[Part, dict[Edit, int]] = defaultdict(dict)
    causes = [repair.reason for _, repair in outcomes]
    for number, (site, repair) in enumerate(outcomes):
        if (new := site.passage.dressed(repair.text)) is None:
            causes[number] = repair.reason or _LAYOUT
        elif repair.text != site.passage.plain:
            edits[site.part][Edit(*site.in_part, new)] = number
    edited = {part: part.edited(list(own)) for part, own in edits.items()}
    text, changed = document.with_texts({part: new for part, (new, _) in edited.items()})
    made = {(part, edit) for part in changed for edit in edited[part][1]}
    for part, own in edits.items():
        for edit, number in own.items():
            causes[number] = causes[number] if (part, edit) in made else _STRUCTURE
    return text, causes
