"""`lscg check --rules`."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterable

from lscg.cli._console import printable
from lscg.cli._log import log_shown
from lscg.cli._rules import batches, pool_from, verdict_as_json, verdict_as_text
from lscg.rewrite.models import Models
from lscg.rules.pool import shortlists
from lscg.rules.verdicts import ask_verdicts

_TEXTS_PER_STEP = 16


class RuleCheck:
    def __init__(self, args: argparse.Namespace) -> None:
        self.models = Models(args.llm, args.model, args.request, args.timeout)
        self._pool = pool_from(args)
        self._k = args.k
        self._as_json = args.format == "jsonl"
        self._statuses: Counter[str] = Counter()

    @property
    def passed(self) -> bool:
        return self._statuses.keys() <= {"satisfied"}

    def __str__(self) -> str:
        counts = (f"{self._statuses[s]:,} {s}" for s in ("violated", "undecided", "satisfied"))
        return "shortlisted rules: " + ", ".join(counts)

    def report(self, file: str, numbered_texts: Iterable[tuple[int, str]]) -> None:
        """Print a verdict on each shortlisted rule of each text, under the text's line number."""
        for batch in batches(numbered_texts, _TEXTS_PER_STEP):
            texts = [text for _, text in batch]
            with log_shown():
                verdicts = ask_verdicts(self.models, texts, shortlists(self._pool, texts, self._k))
            for (line, text), own in zip(batch, verdicts, strict=True):
                for verdict in own:
                    self._statuses[verdict.status] += 1
                    place = {"file": file, "line": line, "text": text}
                    print(
                        json.dumps(place | verdict_as_json(verdict))
                        if self._as_json
                        else f"{printable(file)}:{line}: {verdict_as_text(verdict)}"
                    )
            sys.stdout.flush()
