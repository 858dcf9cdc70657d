"""`lscg check --rules`."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lscg.cli._console import printable
from lscg.cli._conversations import replies_under
from lscg.cli._log import log_shown
from lscg.cli._records import Texts
from lscg.cli._rules import batches, pool_from, verdict_as_json, verdict_as_text
from lscg.errors import LscgError
from lscg.rewrite.models import Models
from lscg.rules.cases import Subject, shortlisted
from lscg.rules.judges import judge_for
from lscg.rules.verdicts import Verdict, ask_verdicts

_TEXTS_PER_STEP = 16
_QUOTED = 60


class Place(NamedTuple):
    line: int
    subject: Subject
    turn: int | None = None


class RuleCheck:
    def __init__(self, args: argparse.Namespace) -> None:
        self.models = Models(args.llm, args.model, args.request, args.timeout)
        self._pool = pool_from(args)
        self._k, self._threshold = args.k, args.threshold
        self._are_conversations = args.conversations
        self._as_json = args.format == "jsonl"
        self._statuses: Counter[str] = Counter()

    @property
    def passed(self) -> bool:
        return self._statuses.keys() <= {"satisfied"}

    def __str__(self) -> str:
        counts = (f"{self._statuses[s]:,} {s}" for s in ("violated", "undecided", "satisfied"))
        return "shortlisted rules: " + ", ".join(counts)

    def places(
        self, file: str, texts: Texts, on_error: Callable[[LscgError], None]
    ) -> Iterator[Place]:
        if not self._are_conversations:
            return (Place(line, Subject(text)) for line, text in texts)
        replies = replies_under(texts, file, on_error)
        return (Place(line, subject, turn) for line, turn, subject in replies)

    def report(self, file: str, places: Iterable[Place]) -> None:
        """Print a verdict on each shortlisted rule of each text, under the text's line number."""
        judge = judge_for(self._pool, self.models)
        for batch in batches(places, _TEXTS_PER_STEP):
            with log_shown():
                cases = shortlisted(self._pool, [place.subject for place in batch], self._k)
                verdicts = ask_verdicts(judge, cases, self._threshold)
            for place, case, own in zip(batch, cases, verdicts, strict=True):
                self._statuses.update(verdict.status for verdict in own)
                if self._as_json:
                    sys.stdout.writelines(_as_json(file, place, own))
                else:
                    sys.stdout.writelines(_as_text(file, place, own, len(case.passages) > 1))
            sys.stdout.flush()


def _as_json(file: str, place: Place, verdicts: list[Verdict]) -> Iterator[str]:
    where = {"file": file, "line": place.line, "text": place.subject.text}
    if place.turn is not None:
        where["turn"] = place.turn
    for verdict in verdicts:
        start, end = verdict.passage or (None, None)
        yield json.dumps(where | verdict_as_json(verdict) | {"start": start, "end": end}) + "\n"


def _as_text(file: str, place: Place, verdicts: list[Verdict], is_long: bool) -> Iterator[str]:
    where = f"{printable(file)}:{place.line}:" + (
        "" if place.turn is None else f" turn {place.turn}:"
    )
    for verdict in verdicts:
        if verdict.applies is False:
            continue
        passage = ""
        if is_long and verdict.passage and verdict.status == "violated":
            start, end = verdict.passage
            opening = printable(place.subject.text[start:end][:_QUOTED])
            passage = f' (characters {start + 1} to {end}: "{opening}...")'
        yield f"{where} {verdict_as_text(verdict)}{passage}\n"
